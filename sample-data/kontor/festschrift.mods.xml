<?xml version="1.0" encoding="UTF-8"?>
<mods xmlns="http://www.loc.gov/mods/v3">
  <titleInfo><title>Fünfzig Jahre Teekontor Nordersiel</title></titleInfo>
  <name type="corporate"><namePart>Teekontor Nordersiel</namePart><role><roleTerm type="text">creator</roleTerm></role></name>
  <typeOfResource>text</typeOfResource>
  <originInfo><dateIssued>1898</dateIssued></originInfo>
  <language><languageTerm type="code" authority="iso639-2b">ger</languageTerm></language>
  <abstract>Festschrift mit einer Liste aller Schiffe des Hauses.</abstract>
  <location><url>https://archive.example.org/items/festschrift</url></location>
  <accessCondition>http://rightsstatements.org/vocab/NKC/1.0/</accessCondition>
</mods>
