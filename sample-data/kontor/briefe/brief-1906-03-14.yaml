id: brief-1906-03-14
datestamp: 2024-01-15T11:30:00Z
title:
  - {value: Schäden der Sturmflut, lang: de}
  - {value: Damage from the storm surge, lang: en}
creator: Teekontor Nordersiel
date: 1906-03-14
description: Das Wasser stand 80 cm hoch im Packhaus.
subject: [Sturmflut, Packhaus]
type: Text
language: deu
identifier: https://archive.example.org/items/brief-1906-03-14
rights: http://creativecommons.org/publicdomain/mark/1.0/
