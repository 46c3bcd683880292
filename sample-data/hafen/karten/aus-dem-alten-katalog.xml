<?xml version="1.0" encoding="UTF-8"?>
<!-- Saved from the archive's earlier server. The headers give identifiers, datestamps and sets. -->
<OAI-PMH xmlns="http://www.openarchives.org/OAI/2.0/" xmlns:oai_dc="http://www.openarchives.org/OAI/2.0/oai_dc/" xmlns:dc="http://purl.org/dc/elements/1.1/">
  <ListRecords>
    <record>
      <header><identifier>oai:archive.example.org:Karten/K-1852</identifier><datestamp>2018-03-05T10:00:00Z</datestamp><setSpec>hafen:karten</setSpec></header>
      <metadata>
        <oai_dc:dc>
          <dc:title xml:lang="de">Plan des Sielhafens</dc:title>
          <dc:creator>Hafenamt Nordersiel</dc:creator>
          <dc:description>Kolorierte Federzeichnung, 1:1000.</dc:description>
          <dc:date>1852</dc:date>
          <dc:type>Image</dc:type>
          <dc:identifier>https://archive.example.org/items/karte-1852</dc:identifier>
          <dc:identifier>https://archive.example.org/images/karte-1852.jpg</dc:identifier>
          <dc:rights>http://creativecommons.org/publicdomain/mark/1.0/</dc:rights>
        </oai_dc:dc>
      </metadata>
    </record>
    <record>
      <header><identifier>oai:archive.example.org:Karten/K-1868</identifier><datestamp>2018-03-05T10:00:00Z</datestamp><setSpec>hafen:karten</setSpec></header>
      <metadata>
        <oai_dc:dc>
          <dc:title xml:lang="de">Peilkarte des Außentiefs</dc:title>
          <dc:creator>Hafenamt Nordersiel</dc:creator>
          <dc:description>Tiefen in Fuß bei Niedrigwasser.</dc:description>
          <dc:date>1868</dc:date>
          <dc:type>Image</dc:type>
          <dc:identifier>https://archive.example.org/items/karte-1868</dc:identifier>
          <dc:identifier>https://archive.example.org/images/karte-1868.jpg</dc:identifier>
          <dc:rights>http://creativecommons.org/publicdomain/mark/1.0/</dc:rights>
        </oai_dc:dc>
      </metadata>
    </record>
    <record>
      <header><identifier>oai:archive.example.org:Karten/K-1881</identifier><datestamp>2018-03-05T10:00:00Z</datestamp><setSpec>hafen:karten</setSpec></header>
      <metadata>
        <oai_dc:dc>
          <dc:title xml:lang="de">Entwurf einer Kaimauer</dc:title>
          <dc:creator>Hafenamt Nordersiel</dc:creator>
          <dc:description>Grundriss und drei Schnitte; nicht ausgeführt.</dc:description>
          <dc:date>1881</dc:date>
          <dc:type>Image</dc:type>
          <dc:identifier>https://archive.example.org/items/karte-1881</dc:identifier>
          <dc:identifier>https://archive.example.org/images/karte-1881.jpg</dc:identifier>
          <dc:rights>http://creativecommons.org/publicdomain/mark/1.0/</dc:rights>
        </oai_dc:dc>
      </metadata>
    </record>
    <record>
      <header><identifier>oai:archive.example.org:Karten/K-1895</identifier><datestamp>2020-02-29T23:59:59Z</datestamp><setSpec>hafen:karten</setSpec></header>
      <metadata>
        <oai_dc:dc>
          <dc:title xml:lang="de">Betonnung der Einfahrt</dc:title>
          <dc:creator>Hafenamt Nordersiel</dc:creator>
          <dc:description>Mit Nachträgen in roter Tinte bis 1903.</dc:description>
          <dc:date>1895</dc:date>
          <dc:type>Image</dc:type>
          <dc:identifier>https://archive.example.org/items/karte-1895</dc:identifier>
          <dc:identifier>https://archive.example.org/images/karte-1895.jpg</dc:identifier>
          <dc:rights>http://creativecommons.org/publicdomain/mark/1.0/</dc:rights>
        </oai_dc:dc>
      </metadata>
    </record>
    <record>
      <header><identifier>oai:archive.example.org:Karten/K-1907</identifier><datestamp>2020-03-01T00:00:00Z</datestamp><setSpec>hafen:karten</setSpec></header>
      <metadata>
        <oai_dc:dc>
          <dc:title xml:lang="de">Deichlinie nach der Sturmflut</dc:title>
          <dc:creator>Hafenamt Nordersiel</dc:creator>
          <dc:description>Zeigt beide Bruchstellen und den Notdeich.</dc:description>
          <dc:date>1907</dc:date>
          <dc:type>Image</dc:type>
          <dc:identifier>https://archive.example.org/items/karte-1907</dc:identifier>
          <dc:identifier>https://archive.example.org/images/karte-1907.jpg</dc:identifier>
          <dc:rights>http://creativecommons.org/publicdomain/mark/1.0/</dc:rights>
        </oai_dc:dc>
      </metadata>
    </record>
    <record>
      <header><identifier>oai:archive.example.org:Karten/K-1926</identifier><datestamp>2024-07-19T14:05:00Z</datestamp><setSpec>hafen:karten</setSpec></header>
      <metadata>
        <oai_dc:dc>
          <dc:title xml:lang="de">Gleisplan der Hafenbahn</dc:title>
          <dc:creator>Hafenamt Nordersiel</dc:creator>
          <dc:description>Lichtpause, 1:500.</dc:description>
          <dc:date>1926</dc:date>
          <dc:type>Image</dc:type>
          <dc:identifier>https://archive.example.org/items/karte-1926</dc:identifier>
          <dc:identifier>https://archive.example.org/images/karte-1926.jpg</dc:identifier>
          <dc:rights>http://creativecommons.org/publicdomain/mark/1.0/</dc:rights>
        </oai_dc:dc>
      </metadata>
    </record>
  </ListRecords>
</OAI-PMH>
