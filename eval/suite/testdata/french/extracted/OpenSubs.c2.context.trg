J'ai des poires.
Manges-en une.
J'ai des poires.
Manges-en une.
