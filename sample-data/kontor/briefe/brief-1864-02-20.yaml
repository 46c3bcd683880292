id: brief-1864-02-20
datestamp: 2019-05-14T09:12:00Z
title:
  - {value: Warnung vor der dänischen Blockade, lang: de}
  - {value: Warning of the Danish blockade, lang: en}
creator: Teekontor Nordersiel
date: 1864-02-20
description: Die Bark „Möwe“ soll in Falmouth auf Order warten.
subject: [Schifffahrt, Krieg]
type: Text
language: deu
identifier: https://archive.example.org/items/brief-1864-02-20
rights: http://creativecommons.org/publicdomain/mark/1.0/
