id: brief-1869-12-01
sets: [kontor:briefe, highlights]
datestamp: 2020-11-02T15:40:10Z
title:
  - {value: Erwägungen zum Suezkanal, lang: de}
  - {value: Thoughts on the Suez Canal, lang: en}
creator: Teekontor Nordersiel
date: 1869-12-01
description: Lohnen sich Dampfer? Eine Rechnung über Fracht, Kohle & Kanalgebühr.
subject: [Schifffahrt, Dampfer]
type: Text
language: deu
identifier: https://archive.example.org/items/brief-1869-12-01
rights: http://creativecommons.org/publicdomain/mark/1.0/
