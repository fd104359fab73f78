SELECT degree, band FROM failure_index WHERE students IS NOT NULL
