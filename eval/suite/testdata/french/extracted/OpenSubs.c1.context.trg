Manges-en une.
Manges-en une.
