# An invented archive: the papers of a North Sea tea merchant, and of the harbour around it.
name: Hafenarchiv Nordersiel
description: Letters, maps, photographs and business records of a small North Sea port and its tea trade with Fuzhou, 1848 to 1936.
base_url: https://archive.example.org/oai
admin_email: oai@example.org
page_size: 8  # small, so that this little archive shows resumption tokens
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
sources:
  - files: "kontor/buecher/*.csv"
    id: Signatur
    datestamp: Freigabe
    separator: ";"
    fields:
      title: Titel
      date: Laufzeit
      subject: Schlagworte
      format: Umfang
      creator: {text: Teekontor Nordersiel}
      type: {text: Text}
      language: {text: deu}
      identifier: "https://archive.example.org/items/{Signatur}"
      rights: {text: "http://rightsstatements.org/vocab/NKC/1.0/"}
