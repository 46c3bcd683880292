{# Apache's router, with a directive a line. `unprinted` keeps the layout and the remarks out of the response. #}
{% macro put(name, value) %}<!--#set var="oai_{{ name }}" value="{{ value }}" -->{% endmacro %}
{% macro when(name, pattern) %}<!--#if expr="v('oai_{{ name }}') =~ /{{ pattern }}/" -->{% endmacro %}
{% macro or_when(name, pattern) %}<!--#elif expr="v('oai_{{ name }}') =~ /{{ pattern }}/" -->{% endmacro %}
{% macro unless_there(file) %}<!--#if expr="! -F '%{reqenv:oai_file}'" -->{{ put("file", file) }}<!--#endif -->{% endmacro %}
{% macro no_echo() %}{% for _, variable in echoed %}{{ "\n" if not loop.first }}{{ put(variable, "") }}{% endfor %}{% endmacro %}
{% macro found(source, before, wanted) %}{{ when(source, before ~ "\\K(" ~ wanted ~ ")") }}{% endmacro %}
{% macro take(name, source, before, wanted) %}{{ found(source, before, wanted) }}{{ put(name, "$0") }}<!--#endif -->{% endmacro %}
{% macro bound(argument, name, time_of_day) %}
{{ found(argument, "^", "....") }}{{ put(name, "$0") }}
{% for offset, otherwise in [[5, ""], [8, ""], [11, time_of_day], [14, ""], [17, ""]] %}
      {{ found(argument, "^.{" ~ offset ~ "}", "..") }}{{ put(name, "${oai_" ~ name ~ "}$0") }}
      {%- if otherwise %}{{ "\n      " }}<!--#else -->{{ put(name, "${oai_" ~ name ~ "}" ~ otherwise) }}{% endif %}<!--#endif -->
{% endfor %}
    <!--#endif -->
{%- endmacro %}
{{ opening }}{{ now }}</responseDate>
{% filter unprinted %}
<!--#set var="oai_fault" value='{{ failure }}' -->

# Apache's router for {{ base_url }}, written by oai-static.
#
# What it does
#   It checks an OAI-PMH request, sets some variables, and includes the file that answers.
#   oai_fault, above, ends the response unless that file runs to its end and clears it.
# What it can reach
#   Files in {{ path }}/{{ data }}/, and nothing else. It runs no program. A request's text is compared, or echoed
#   escaped; it becomes part of a file's name only if it is made of a-z, 0-9 and _ . - alone.
# Why it looks like this
#   Whatever stands between directives is printed. So lines break inside them, and remarks stand in a branch
#   that is never taken. After a match only $0 can be read, so \K sets aside what comes before the wanted part.
#
# What the files read: where they are, \x and the end-of-text anchor (their own syntax allows no backslash),
# and patterns for A <= B and A <= B <= C, which they write AxBx0123456789.
{{ put("root", encoded_path ~ "/" ~ data) }}
{{ put("hex", "\\x") }}{{ put("end", "\\z") }}
{{ put("order", in_order) }}
{{ put("within", within) }}

# The arguments that the response echoes: none, until the request proves legal.
{{ no_echo() }}

# Decode the arguments into oai_query, each between two \x1f. No legal request has more than five.
{{ put("raw", "$QUERY_STRING") }}{{ put("query", "") }}
<!--#if expr="v('oai_raw') =~ /{{ match.five_arguments }}/ && v('oai_raw') !~ /{{ match.undecodable|clauses(2) }}/" -->
  {% for skipped in range(5) %}
  {{ found("raw", "^(?:&*+[^&]*+){" ~ skipped ~ "}&*+", "[^&]*") }}{{ put("query", "${oai_query}%1F$0") }}<!--#endif -->
  {% endfor %}
  <!--#set var="oai_query" decoding="urlencoded" value="${oai_query}%1F" -->
{{ or_when("raw", match.one_raw_verb|clauses(2)) }}

  # What cannot be decoded is a bad argument if its verb is good.
  <!--#set var="oai_query" decoding="urlencoded" value="%1Fverb=Identify%1Fillegal%1F" -->
<!--#endif -->

# The request needs one verb, the arguments that go with it and no others, and well-formed values.
{{ put("file", errors.badArgument.file) }}
<!--#if expr="v('oai_query') !~ /{{ match.one_verb|clauses(2) }}/" -->
  {{ put("file", errors.badVerb.file) }}
<!--#elif expr="v('oai_query') =~ /{{ match.forms|clauses(2) }}/ && v('oai_query') =~ /{{ match.values|clauses(2) }}/ && v('oai_query') !~ /{{ match.repeated_or_mixed|clauses(2) }}/" -->

  # It is legal. Each argument goes into its variable.
  {% for name, variable in echoed %}
  {{ take(variable, "query", "\\x1f" ~ name ~ "=", "[^\\x1f]*") }}
  {% endfor %}
  {{ put("verb", "$oai_said") }}{{ put("prefix", "$oai_format") }}

  # The window (lo, hi) is open so far. tail is -hi if there is an until, last ends a list's last page,
  # and kind is a letter for the verb.
  {{ put("lo", earliest) }}{{ put("hi", latest) }}
  {{ put("tail", "") }}{{ put("last", "") }}{{ put("kind", "") }}
  {% for verb, letter in match.letters|items %}
  {{ when("verb", "^" ~ verb) }}{{ put("kind", letter) }}<!--#endif -->
  {% endfor %}
  {{ when("token", ".") }}

    # A token names its page. If a later build has moved that, the look-up finds where its records are now.
    {{ when("verb", "^ListSets") }}
      {{ put("name", sets_key ~ "$oai_token") }}{{ put("file", files.token_lookup) }}
    <!--#elif expr="v('oai_token') =~ /{{ ("^" ~ token ~ "$")|clauses(6) }}/ && $2 == v('oai_kind')" -->
      {{ take("name", "token", "^", "[^-]+") }}
      {{ take("key", "token", "-.-", "[^-]+") }}
      {{ take("lo", "key", "^", ".{14}") }}
      {{ take("tail", "token", "-.-[^-]+", "-.+") }}
      {{ take("hi", "tail", "-", ".+") }}
      {{ put("last", "<resumptionToken/>") }}
      {{ put("file", files.list_page|filled("${oai_name}", "${oai_kind}", "${oai_key}")) }}
      {{ unless_there(files.token_lookup) }}
    <!--#else -->
      {{ put("file", errors.badResumptionToken.file) }}
    <!--#endif -->
  {{ or_when("id", ".") }}

    # One item. A plain id names its file; the look-up knows every other.
    {{ put("name", "$oai_id") }}{{ put("file", files.item_lookup) }}
    {{ found("id", "^" ~ id_start|literally, plain_id|join ~ "$") }}
      {{ put("local", "$0") }}
      {{ take("folder", "local", "", ".$") }}
      {{ put("file", files.plain_item|filled("${oai_folder}", "${oai_local}")) }}
      {{ unless_there(files.item_lookup) }}
    <!--#endif -->

    # The response's schema lets only a URI be echoed.
    <!--#if expr="v('oai_id') !~ /{{ ("^" ~ any_uri ~ "$")|clauses(6) }}/" -->
      {{ no_echo()|indent(6) }}
    <!--#endif -->
  {{ or_when("format", ".") }}

    # The first page of a list. from and until become 14 digits each; a day runs from 000000 to 235959.
    {{ bound("from", "lo", "000000") }}
    {{ bound("until", "hi", "235959") }}
    {{ when("until", ".") }}{{ put("tail", "-$oai_hi") }}<!--#endif -->
    {{ put("name", "${oai_prefix}:${oai_set}") }}{{ put("key", "${oai_lo}0000000000") }}

    # A window that ends before it begins stays a badArgument.
    <!--#if expr="v('oai_lo') <= v('oai_hi')" -->
      {{ put("file", files.list_lookup) }}
    <!--#else -->
      {{ no_echo()|indent(6) }}
    <!--#endif -->
  {% for verb, file in verb_files|items %}
  {{ or_when("verb", "^" ~ verb) }}{{ put("file", file) }}
  {% endfor %}
  <!--#endif -->
<!--#endif -->

# Echo the request, include the answer, and end with the error if that did not clear it.
<!--#include virtual="${oai_root}/{{ files.request }}" -->
{{ fault }}{{ closing }}
{% endfilter %}
