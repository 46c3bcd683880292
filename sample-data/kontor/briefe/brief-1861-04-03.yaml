id: brief-1861-04-03
datestamp: 2019-05-14T09:12:00Z
title:
  - {value: Anweisung an den Agenten in Futschau, lang: de}
  - {value: Instructions to the agent in Fuzhou, lang: en}
creator: Teekontor Nordersiel
date: 1861-04-03
description: Das Kontor bestellt 300 Kisten Congou der ersten Pflückung und nennt sein Preislimit.
subject: [Teehandel, Fuzhou]
type: Text
language: deu
identifier: https://archive.example.org/items/brief-1861-04-03
rights: http://creativecommons.org/publicdomain/mark/1.0/
