Elles sont mûres.
Ils sont mûrs.
