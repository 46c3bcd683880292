# An invented archive: the papers of a North Sea tea merchant, and of the harbour around it.
name: Hafenarchiv Nordersiel
description: Letters, maps, photographs and business records of a small North Sea port and its tea trade with Fuzhou, 1848 to 1936.
base_url: https://archive.example.org/oai
repository_identifier: archive.example.org  # an example address is published only if this says so
admin_email: oai@example.org
page_size: 8  # small, so that this little archive shows resumption tokens
generate: [edm, mods, marc21, oai_openaire]
institution: Stadtarchiv Nordersiel
aggregator: Deutsche Digitale Bibliothek
sets:
  kontor: {name: Teekontor Nordersiel, description: Records of the tea merchant's counting house}
  "kontor:briefe": Briefe und Telegramme
  "kontor:buecher": Geschäftsbücher
  hafen: {name: Hafenamt, description: Records of the harbour office}
  "hafen:karten": Karten und Pläne
  "hafen:fotos": Fotografien
  highlights: Highlights of the collection
about:
  rights: https://creativecommons.org/publicdomain/zero/1.0/
scans:
  folder: scans  # drawings that stand in for the photographs, each named by its record's id
sources:
  - files: "kontor/buecher/*.csv"
    id: Signatur
    datestamp: Freigabe
    separator: ";"
    normalise: true
    text_language: de
    children: {parent: Gehört zu}  # single pages add their scans to their book
    auto: false
    fields:
      title: Titel
      creator: {text: Teekontor Nordersiel, role: author}
      subject: Schlagworte
      date: Laufzeit
      format: Umfang
      language: Sprache
      type: {text: Handschrift}
      edm:isShownAt: "https://archive.example.org/items/{Signatur}"
      edm:isShownBy: "https://archive.example.org/images/{Scan}"
      rights: {text: Public Domain Mark}
  - files: "hafen/fotos/*.yaml"
    normalise: true
    text_language: en
    fields:
      subject: {text: Harbours, uri: "http://www.wikidata.org/entity/Q283202", add: true}
  - files: "kontor/书信/*.yaml"
    normalise: true
    text_language: zh-Hans
