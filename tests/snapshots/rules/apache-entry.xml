<?xml version="1.0" encoding="UTF-8"?>
<OAI-PMH xmlns="http://www.openarchives.org/OAI/2.0/" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance" xsi:schemaLocation="http://www.openarchives.org/OAI/2.0/ http://www.openarchives.org/OAI/2.0/OAI-PMH.xsd">
<responseDate><!--#config timefmt="%Y-%m-%dT%H:%M:%SZ" --><!--#echo var="DATE_GMT" --></responseDate>
<!--#set var="oai_fault" value='""><error xmlns="http://www.openarchives.org/OAI/2.0/" code="siteIncomplete">A file of this site is missing or damaged.</error>'
--><!--#if expr="false" -->

# Apache's router for https://x.org/oai, written by oai-static.
#
# What it does
#   It checks an OAI-PMH request, sets some variables, and includes the file that answers.
#   oai_fault, above, ends the response unless that file runs to its end and clears it.
# What it can reach
#   Files in /oai/oai-data/, and nothing else. It runs no program. A request's text is compared, or echoed
#   escaped; it becomes part of a file's name only if it is made of a-z, 0-9 and _ . - alone.
# Why it looks like this
#   Whatever stands between directives is printed. So lines break inside them, and remarks stand in a branch
#   that is never taken. After a match only $0 can be read, so \K sets aside what comes before the wanted part.
#
# What the files read: where they are, \x and the end-of-text anchor (their own syntax allows no backslash),
# and patterns for A <= B and A <= B <= C, which they write AxBx0123456789.
<!--#endif
--><!--#set var="oai_root" value="/oai/oai-data"
--><!--#set var="oai_hex" value="\x" --><!--#set var="oai_end" value="\z"
--><!--#set var="oai_order" value="^(\d*)(?:x\1x|(\d)\d*x\1(\d)\d*x\d*\2\d*\3)"
--><!--#set var="oai_within" value="^(?=(\d*)(?:x\1x|(\d)\d*x\1(\d)\d*x\d*x\d*\2\d*\3))\d*x(\d*)(?:x\4x|(\d)\d*x\4(\d)\d*x\d*\5\d*\6)"
--><!--#if expr="false" -->

# The arguments that the response echoes: none, until the request proves legal.
<!--#endif
--><!--#set var="oai_said" value=""
--><!--#set var="oai_id" value=""
--><!--#set var="oai_format" value=""
--><!--#set var="oai_from" value=""
--><!--#set var="oai_until" value=""
--><!--#set var="oai_set" value=""
--><!--#set var="oai_token" value=""
--><!--#if expr="false" -->

# Decode the arguments into oai_query, each between two \x1f. No legal request has more than five.
<!--#endif
--><!--#set var="oai_raw" value="$QUERY_STRING" --><!--#set var="oai_query" value=""
--><!--#if expr="v('oai_raw') =~ /^&*+[^&]*+&*+[^&]*+&*+[^&]*+&*+[^&]*+&*+[^&]*+&*$/ && v('oai_raw') !~ /(?x)
    %(?![2-9A-Fa-f][0-9A-Fa-f])                                          # a broken escape, or one for a control,
    |[\x00-\x1f]                                                         # a raw control,
    |(?:^|&)[^&=]*%3[Dd]                                                 # an encoded = in a name,
    |^.{4001}                                                            # or too many bytes
  /"
  --><!--#if expr="v('oai_raw') =~ /^(?:&*+[^&]*+){0}&*+\K([^&]*)/" --><!--#set var="oai_query" value="${oai_query}%1F$0" --><!--#endif
  --><!--#if expr="v('oai_raw') =~ /^(?:&*+[^&]*+){1}&*+\K([^&]*)/" --><!--#set var="oai_query" value="${oai_query}%1F$0" --><!--#endif
  --><!--#if expr="v('oai_raw') =~ /^(?:&*+[^&]*+){2}&*+\K([^&]*)/" --><!--#set var="oai_query" value="${oai_query}%1F$0" --><!--#endif
  --><!--#if expr="v('oai_raw') =~ /^(?:&*+[^&]*+){3}&*+\K([^&]*)/" --><!--#set var="oai_query" value="${oai_query}%1F$0" --><!--#endif
  --><!--#if expr="v('oai_raw') =~ /^(?:&*+[^&]*+){4}&*+\K([^&]*)/" --><!--#set var="oai_query" value="${oai_query}%1F$0" --><!--#endif
  --><!--#set var="oai_query" decoding="urlencoded" value="${oai_query}%1F"
--><!--#elif expr="v('oai_raw') =~ /(?x)
    ^(?!(?:.*&)?verb[=&](?:.*&)?verb(?:[=&]|$))                          # not two verbs, and one of the six
    (?:.*&)?verb=(?:Identify|ListMetadataFormats|ListSets|GetRecord|ListIdentifiers|ListRecords)(?:&|$)
  /"
  --><!--#if expr="false" -->

  # What cannot be decoded is a bad argument if its verb is good.
  <!--#endif
  --><!--#set var="oai_query" decoding="urlencoded" value="%1Fverb=Identify%1Fillegal%1F"
--><!--#endif
--><!--#if expr="false" -->

# The request needs one verb, the arguments that go with it and no others, and well-formed values.
<!--#endif
--><!--#set var="oai_file" value="errors/badargument.xml"
--><!--#if expr="v('oai_query') !~ /(?x)
    ^(?!.*\x1fverb(?=[=\x1f]).*\x1fverb[=\x1f])                          # not two verbs, and one of the six
    .*\x1fverb=(?:Identify|ListMetadataFormats|ListSets|GetRecord|ListIdentifiers|ListRecords)\x1f
  /"
  --><!--#set var="oai_file" value="errors/badverb.xml"
--><!--#elif expr="v('oai_query') =~ /(?x)
    ^(?:
      (?:                                                                # Identify|ListSets
        (?:\x1f++(?:verb=(?:Identify|ListSets)(?=\x1f))[^\x1f]*+)+\x1f+$
      )
      |(?:                                                               # ListMetadataFormats
        (?:\x1f++(?:verb=(?:ListMetadataFormats)(?=\x1f)|identifier=)[^\x1f]*+)+\x1f+$
      )
      |(?:                                                               # GetRecord
        (?=.*\x1fidentifier=)                                            # needs identifier
        (?=.*\x1fmetadataPrefix=)                                        # needs metadataPrefix
        (?:\x1f++(?:verb=(?:GetRecord)(?=\x1f)|identifier=|metadataPrefix=)[^\x1f]*+)+\x1f+$
      )
      |(?:                                                               # ListIdentifiers|ListRecords
        (?=.*\x1fmetadataPrefix=)                                        # needs metadataPrefix
        (?:\x1f++(?:verb=(?:ListIdentifiers|ListRecords)(?=\x1f)|metadataPrefix=|from=|until=|set=)[^\x1f]*+)+\x1f+$
      )
      |(?:                                                               # ListIdentifiers|ListRecords|ListSets
        (?=.*\x1fresumptionToken=)                                       # needs resumptionToken
        (?:\x1f++(?:verb=(?:ListIdentifiers|ListRecords|ListSets)(?=\x1f)|resumptionToken=)[^\x1f]*+)+\x1f+$
      )
    )
  / && v('oai_query') =~ /(?x)
    ^(?:\x1f++(?:                                                        # each argument is one of these:
        verb=\w+
        |(?:identifier|resumptionToken)=
        (?:
          [\x20-\x7e]                                                    # printable ASCII,
          |[\xc2-\xdf][\x80-\xbf]                                        # or UTF-8 of two bytes,
          |(?:                                                           # or of three or four,
            \xe0[\xa0-\xbf]|\xed[\x80-\x9f]|\xef[\x80-\xbe]
            |(?:[\xe1-\xec\xee]|\xf0[\x90-\xbf]|[\xf1-\xf3][\x80-\xbf]|\xf4[\x80-\x8f])[\x80-\xbf]
          )[\x80-\xbf]
          |\xef\xbf[\x80-\xbd]                                           # but not U+FFFE or U+FFFF
        )+
        |metadataPrefix=[A-Za-z0-9_.!~*\x27()-]+
        |set=[A-Za-z0-9_.!~*\x27()-]+(?::[A-Za-z0-9_.!~*\x27()-]+)*
        |(?:from|until)=
        (?:
          (?:[1-9]\d{3}|0[1-9]\d\d|00[1-9]\d|000[1-9])-                  # a year from 0001, and
          (?:
            (?:0[1-9]|1[0-2])-(?:0[1-9]|1\d|2[0-8])                      # the 1st to 28th of any month,
            |(?:0[13-9]|1[0-2])-(?:29|30)                                # a 29th or 30th,
            |(?:0[13578]|1[02])-31                                       # or a 31st;
          )
          |(?:                                                           # or a leap day
            \d\d(?:0[48]|[2468][048]|[13579][26])|(?:0[48]|[2468][048]|[13579][26])00
          )-02-29
        )
        (?:T(?:[01]\d|2[0-3]):[0-5]\d:[0-5]\dZ)?                         # perhaps with a time
      )(?=\x1f))+\x1f+$
  / && v('oai_query') !~ /(?x)
    \x1f(\w+)=.*\x1f\1=                                                  # an argument twice,
    |^(?=.*\x1f(?:from|until)=[^\x1fT]+\x1f)                             # or one bound a day
    .*\x1f(?:from|until)=[^\x1f]+T                                       # and the other a time
  /"
  --><!--#if expr="false" -->

  # It is legal. Each argument goes into its variable.
  <!--#endif
  --><!--#if expr="v('oai_query') =~ /\x1fverb=\K([^\x1f]*)/" --><!--#set var="oai_said" value="$0" --><!--#endif
  --><!--#if expr="v('oai_query') =~ /\x1fidentifier=\K([^\x1f]*)/" --><!--#set var="oai_id" value="$0" --><!--#endif
  --><!--#if expr="v('oai_query') =~ /\x1fmetadataPrefix=\K([^\x1f]*)/" --><!--#set var="oai_format" value="$0" --><!--#endif
  --><!--#if expr="v('oai_query') =~ /\x1ffrom=\K([^\x1f]*)/" --><!--#set var="oai_from" value="$0" --><!--#endif
  --><!--#if expr="v('oai_query') =~ /\x1funtil=\K([^\x1f]*)/" --><!--#set var="oai_until" value="$0" --><!--#endif
  --><!--#if expr="v('oai_query') =~ /\x1fset=\K([^\x1f]*)/" --><!--#set var="oai_set" value="$0" --><!--#endif
  --><!--#if expr="v('oai_query') =~ /\x1fresumptionToken=\K([^\x1f]*)/" --><!--#set var="oai_token" value="$0" --><!--#endif
  --><!--#set var="oai_verb" value="$oai_said" --><!--#set var="oai_prefix" value="$oai_format"
  --><!--#if expr="false" -->

  # The window (lo, hi) is open so far. tail is -hi if there is an until, last ends a list's last page,
  # and kind is a letter for the verb.
  <!--#endif
  --><!--#set var="oai_lo" value="00000000000000" --><!--#set var="oai_hi" value="99999999999999"
  --><!--#set var="oai_tail" value="" --><!--#set var="oai_last" value="" --><!--#set var="oai_kind" value=""
  --><!--#if expr="v('oai_verb') =~ /^ListIdentifiers/" --><!--#set var="oai_kind" value="i" --><!--#endif
  --><!--#if expr="v('oai_verb') =~ /^ListRecords/" --><!--#set var="oai_kind" value="r" --><!--#endif
  --><!--#if expr="v('oai_token') =~ /./"
    --><!--#if expr="false" -->

    # A token names its page. If a later build has moved that, the look-up finds where its records are now.
    <!--#endif
    --><!--#if expr="v('oai_verb') =~ /^ListSets/"
      --><!--#set var="oai_name" value="sets-$oai_token" --><!--#set var="oai_file" value="lookup/tokens.xml"
    --><!--#elif expr="v('oai_token') =~ /(?x)
        ^([0-9a-f]{16})                                                  # the list,
        -([ri])                                                          # a letter for the verb,
        -((\d{14})\d{10})                                                # the datestamp and number to go on from,
        ((?:-\d{14})?)                                                   # and perhaps an until
        $
      / && $2 == v('oai_kind')"
      --><!--#if expr="v('oai_token') =~ /^\K([^-]+)/" --><!--#set var="oai_name" value="$0" --><!--#endif
      --><!--#if expr="v('oai_token') =~ /-.-\K([^-]+)/" --><!--#set var="oai_key" value="$0" --><!--#endif
      --><!--#if expr="v('oai_key') =~ /^\K(.{14})/" --><!--#set var="oai_lo" value="$0" --><!--#endif
      --><!--#if expr="v('oai_token') =~ /-.-[^-]+\K(-.+)/" --><!--#set var="oai_tail" value="$0" --><!--#endif
      --><!--#if expr="v('oai_tail') =~ /-\K(.+)/" --><!--#set var="oai_hi" value="$0" --><!--#endif
      --><!--#set var="oai_last" value="<resumptionToken/>"
      --><!--#set var="oai_file" value="lists/${oai_name}/${oai_kind}-${oai_key}.xml"
      --><!--#if expr="! -F '%{reqenv:oai_file}'" --><!--#set var="oai_file" value="lookup/tokens.xml" --><!--#endif
    --><!--#else
      --><!--#set var="oai_file" value="errors/badresumptiontoken.xml"
    --><!--#endif
  --><!--#elif expr="v('oai_id') =~ /./"
    --><!--#if expr="false" -->

    # One item. A plain id names its file; the look-up knows every other.
    <!--#endif
    --><!--#set var="oai_name" value="$oai_id" --><!--#set var="oai_file" value="lookup/items.xml"
    --><!--#if expr="v('oai_id') =~ /^oai:x\x2eorg:\K([a-z0-9_.-]{0,79}[a-z0-9]$)/"
      --><!--#set var="oai_local" value="$0"
      --><!--#if expr="v('oai_local') =~ /\K(.$)/" --><!--#set var="oai_folder" value="$0" --><!--#endif
      --><!--#set var="oai_file" value="items/${oai_folder}/id-${oai_local}.xml"
      --><!--#if expr="! -F '%{reqenv:oai_file}'" --><!--#set var="oai_file" value="lookup/items.xml" --><!--#endif
    --><!--#endif
    --><!--#if expr="false" -->

    # The response's schema lets only a URI be echoed.
    <!--#endif
    --><!--#if expr="v('oai_id') !~ /(?x)
        ^(?:
          (?:[A-Za-z][A-Za-z0-9+.-]*:)?\x2f\x2f                          # two slashes, perhaps after a scheme,
          (?:(?:[^%\x5b\x5d\x23?\x2f@]|%[0-9A-Fa-f]{2})*@)?              # a user,
          (?:[^%\x5b\x5d\x23?\x2f@:]|%[0-9A-Fa-f]{2})*(?::\d{1,5})?      # a host and port,
          (?:\x2f(?:[^%\x5b\x5d\x23?]|%[0-9A-Fa-f]{2})*)?                # and a path;
          |(?:[A-Za-z][A-Za-z0-9+.-]*:\x2f?|\x2f)                        # or a scheme or one slash,
          (?:
            (?:[^%\x5b\x5d\x23?\x2f]|%[0-9A-Fa-f]{2})                    # and a path with no host;
            (?:[^%\x5b\x5d\x23?]|%[0-9A-Fa-f]{2})*
          )?
          |(?:[^%\x5b\x5d\x23?\x2f:]|%[0-9A-Fa-f]{2})+                   # or a relative path;
          (?:\x2f(?:[^%\x5b\x5d\x23?]|%[0-9A-Fa-f]{2})*)?
        )?
        (?:\?(?:[^%\x5b\x5d\x23]|%[0-9A-Fa-f]{2})*)?                     # then a query,
        (?:\x23(?:[^%\x5b\x5d\x23]|%[0-9A-Fa-f]{2})*)?                   # and a fragment
        $
      /"
      --><!--#set var="oai_said" value=""
      --><!--#set var="oai_id" value=""
      --><!--#set var="oai_format" value=""
      --><!--#set var="oai_from" value=""
      --><!--#set var="oai_until" value=""
      --><!--#set var="oai_set" value=""
      --><!--#set var="oai_token" value=""
    --><!--#endif
  --><!--#elif expr="v('oai_format') =~ /./"
    --><!--#if expr="false" -->

    # The first page of a list. from and until become 14 digits each; a day runs from 000000 to 235959.
    <!--#endif
    --><!--#if expr="v('oai_from') =~ /^\K(....)/" --><!--#set var="oai_lo" value="$0"
      --><!--#if expr="v('oai_from') =~ /^.{5}\K(..)/" --><!--#set var="oai_lo" value="${oai_lo}$0" --><!--#endif
      --><!--#if expr="v('oai_from') =~ /^.{8}\K(..)/" --><!--#set var="oai_lo" value="${oai_lo}$0" --><!--#endif
      --><!--#if expr="v('oai_from') =~ /^.{11}\K(..)/" --><!--#set var="oai_lo" value="${oai_lo}$0"
      --><!--#else --><!--#set var="oai_lo" value="${oai_lo}000000" --><!--#endif
      --><!--#if expr="v('oai_from') =~ /^.{14}\K(..)/" --><!--#set var="oai_lo" value="${oai_lo}$0" --><!--#endif
      --><!--#if expr="v('oai_from') =~ /^.{17}\K(..)/" --><!--#set var="oai_lo" value="${oai_lo}$0" --><!--#endif
    --><!--#endif
    --><!--#if expr="v('oai_until') =~ /^\K(....)/" --><!--#set var="oai_hi" value="$0"
      --><!--#if expr="v('oai_until') =~ /^.{5}\K(..)/" --><!--#set var="oai_hi" value="${oai_hi}$0" --><!--#endif
      --><!--#if expr="v('oai_until') =~ /^.{8}\K(..)/" --><!--#set var="oai_hi" value="${oai_hi}$0" --><!--#endif
      --><!--#if expr="v('oai_until') =~ /^.{11}\K(..)/" --><!--#set var="oai_hi" value="${oai_hi}$0"
      --><!--#else --><!--#set var="oai_hi" value="${oai_hi}235959" --><!--#endif
      --><!--#if expr="v('oai_until') =~ /^.{14}\K(..)/" --><!--#set var="oai_hi" value="${oai_hi}$0" --><!--#endif
      --><!--#if expr="v('oai_until') =~ /^.{17}\K(..)/" --><!--#set var="oai_hi" value="${oai_hi}$0" --><!--#endif
    --><!--#endif
    --><!--#if expr="v('oai_until') =~ /./" --><!--#set var="oai_tail" value="-$oai_hi" --><!--#endif
    --><!--#set var="oai_name" value="${oai_prefix}:${oai_set}" --><!--#set var="oai_key" value="${oai_lo}0000000000"
    --><!--#if expr="false" -->

    # A window that ends before it begins stays a badArgument.
    <!--#endif
    --><!--#if expr="v('oai_lo') <= v('oai_hi')"
      --><!--#set var="oai_file" value="lookup/lists.xml"
    --><!--#else
      --><!--#set var="oai_said" value=""
      --><!--#set var="oai_id" value=""
      --><!--#set var="oai_format" value=""
      --><!--#set var="oai_from" value=""
      --><!--#set var="oai_until" value=""
      --><!--#set var="oai_set" value=""
      --><!--#set var="oai_token" value=""
    --><!--#endif
  --><!--#elif expr="v('oai_verb') =~ /^Identify/" --><!--#set var="oai_file" value="verbs/identify.xml"
  --><!--#elif expr="v('oai_verb') =~ /^ListMetadataFormats/" --><!--#set var="oai_file" value="verbs/listmetadataformats.xml"
  --><!--#elif expr="v('oai_verb') =~ /^ListSets/" --><!--#set var="oai_file" value="verbs/listsets.xml"
  --><!--#endif
--><!--#endif
--><!--#if expr="false" -->

# Echo the request, include the answer, and end with the error if that did not clear it.
<!--#endif
--><!--#include virtual="${oai_root}/request.xml"
--><!--#echo encoding="none" var="oai_fault" --></OAI-PMH>