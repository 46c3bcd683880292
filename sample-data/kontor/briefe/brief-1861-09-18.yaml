id: brief-1861-09-18
datestamp: 2019-05-14T09:12:00Z
title:
  - {value: Bericht über die Teesaison, lang: de}
  - {value: Report on the tea season, lang: en}
creator: Agentur Futschau
date: 1861-09-18
description: Der Agent meldet hohe Preise nach einem nassen Frühjahr und rät zu Souchong.
subject: [Teehandel, Preise]
type: Text
language: deu
identifier: https://archive.example.org/items/brief-1861-09-18
rights: http://creativecommons.org/publicdomain/mark/1.0/
