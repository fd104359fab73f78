SELECT DISTINCT degree FROM shown_cells
