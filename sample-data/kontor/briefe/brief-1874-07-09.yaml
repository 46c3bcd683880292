id: brief-1874-07-09
datestamp: 2020-11-02T15:40:10Z
title:
  - {value: Reklamation einer feuchten Ladung, lang: de}
  - {value: Complaint about a damp cargo, lang: en}
creator: Teekontor Nordersiel
date: 1874-07-09
description: Von 412 Kisten sind 57 durch Seewasser verdorben.
subject: [Havarie, Versicherung]
type: Text
language: deu
identifier: https://archive.example.org/items/brief-1874-07-09
rights: http://creativecommons.org/publicdomain/mark/1.0/
