SELECT band FROM (SELECT unnest(getvariable('bands'), recursive := true))
