id: brief-1884-08-26
sets: [kontor:briefe, highlights]
datestamp: 2022-03-21T08:00:00Z
title:
  - {value: Telegramm aus Futschau, lang: de}
  - {value: Telegram from Fuzhou, lang: en}
creator: Agentur Futschau
date: 1884-08-26
description: Der Hafen ist nach dem Seegefecht geschlossen; das Lager ist unversehrt.
subject: [Fuzhou, Krieg]
type: Text
language: deu
identifier: https://archive.example.org/items/brief-1884-08-26
rights: http://creativecommons.org/publicdomain/mark/1.0/
