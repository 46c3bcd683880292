{#
  Apache's router. It checks the request and sets the variables that the other files read.
  The white space between directives would be printed, so `compact` removes it.
#}
{% macro put(name, value) %}<!--#set var="oai_{{ name }}" value="{{ value }}" -->{% endmacro %}
{% macro when(name, pattern) %}<!--#if expr="v('oai_{{ name }}') =~ /{{ pattern }}/" -->{% endmacro %}
{% macro or_when(name, pattern) %}<!--#elif expr="v('oai_{{ name }}') =~ /{{ pattern }}/" -->{% endmacro %}
{% macro unless_missing(fallback) %}<!--#if expr="! -F '%{reqenv:oai_file}'" -->{{ fallback }}<!--#endif -->{% endmacro %}
{% macro no_echo() %}{% for _, variable in echoed %}{{ put(variable, "") }}{% endfor %}{% endmacro %}
{# After a match, a directive can read only $0, so \K sets aside what comes before the part that is wanted. #}
{% macro found(source, before, wanted) %}{{ when(source, before ~ "\\K(" ~ wanted ~ ")") }}{% endmacro %}
{% macro take(name, source, before, wanted) %}{{ found(source, before, wanted) }}{{ put(name, "$0") }}<!--#endif -->{% endmacro %}
{% macro bound(argument, name, time_of_day) %}
  {{ found(argument, "^", "....") }}{{ put(name, "$0") }}
    {% for offset, otherwise in [[5, ""], [8, ""], [11, time_of_day], [14, ""], [17, ""]] %}
    {{ found(argument, "^.{" ~ offset ~ "}", "..") }}{{ put(name, "${oai_" ~ name ~ "}$0") }}
    {% if otherwise %}<!--#else -->{{ put(name, "${oai_" ~ name ~ "}" ~ otherwise) }}{% endif %}<!--#endif -->
    {% endfor %}
  <!--#endif -->
{% endmacro %}
{{ opening }}{{ now }}</responseDate>
{% filter compact %}
<!--#set var="oai_fault" value='{{ failure }}' -->
{{ put("root", encoded_path ~ "/" ~ data) }}{{ put("hex", "\\x") }}{{ put("end", "\\z") }}
{{ put("order", in_order) }}{{ put("within", within) }}
{{ no_echo() }}

{# Decode the arguments, each between two %1F. What cannot be decoded is a bad argument, unless the verb is bad too. #}
{{ put("raw", "$QUERY_STRING") }}{{ put("query", "") }}
<!--#if expr="v('oai_raw') !~ /{{ match.undecodable }}/ && v('oai_raw') =~ /{{ match.five_arguments }}/" -->
  {% for skipped in range(5) %}
  {{ found("raw", "^(?:&*+[^&]*+){" ~ skipped ~ "}&*+", "[^&]*") }}{{ put("query", "${oai_query}%1F$0") }}<!--#endif -->
  {% endfor %}
  <!--#set var="oai_query" decoding="urlencoded" value="${oai_query}%1F" -->
{{ or_when("raw", match.one_raw_verb) }}
  <!--#set var="oai_query" decoding="urlencoded" value="%1Fverb=Identify%1Fillegal%1F" -->
<!--#endif -->

{{ put("file", errors.badArgument.file) }}
<!--#if expr="v('oai_query') !~ /{{ match.one_verb }}/" -->
  {{ put("file", errors.badVerb.file) }}
<!--#elif expr="v('oai_query') =~ /{{ match.forms }}/ && v('oai_query') =~ /{{ match.values }}/ && v('oai_query') !~ /{{ match.repeated }}|{{ match.mixed_granularity }}/" -->
  {% for name, variable in echoed %}
  {{ take(variable, "query", "\\x1f" ~ name ~ "=", "[^\\x1f]*") }}
  {% endfor %}
  {{ put("verb", "$oai_said") }}{{ put("prefix", "$oai_format") }}
  {{ put("lo", earliest) }}{{ put("hi", latest) }}{{ put("tail", "") }}{{ put("last", "") }}{{ put("kind", "") }}
  {% for verb, letter in match.letters|items %}
  {{ when("verb", "^" ~ verb) }}{{ put("kind", letter) }}<!--#endif -->
  {% endfor %}

  {{ when("token", ".") }}
    {{ when("verb", "^ListSets") }}
      {{ put("name", sets_key ~ "$oai_token") }}{{ put("file", lookups.tokens) }}
    <!--#elif expr="v('oai_token') =~ /^{{ token }}$/ && $2 == v('oai_kind')" -->
      {{ take("name", "token", "^", "[^-]+") }}{{ take("key", "token", "-.-", "[^-]+") }}{{ take("lo", "key", "^", ".{14}") }}
      {{ take("tail", "token", "-.-[^-]+", "-.+") }}{{ take("hi", "tail", "-", ".+") }}{{ put("last", "<resumptionToken/>") }}
      {{ put("file", "lists/${oai_name}/${oai_kind}-${oai_key}.xml") }}
      {{ unless_missing(put("file", lookups.tokens)) }}
    <!--#else -->
      {{ put("file", errors.badResumptionToken.file) }}
    <!--#endif -->

  {{ or_when("id", ".") }}
    {{ put("name", "$oai_id") }}{{ put("file", lookups.items) }}
    {{ found("id", "^" ~ id_start|literally, plain_id|join ~ "$") }}
      {{ put("local", "$0") }}{{ take("folder", "local", "", ".$") }}{{ put("file", "items/${oai_folder}/id-${oai_local}.xml") }}
      {{ unless_missing(put("file", lookups.items)) }}
    <!--#endif -->
    {# The schema lets only a URI be echoed. #}
    <!--#if expr="v('oai_id') !~ /^{{ any_uri }}$/" -->{{ no_echo() }}<!--#endif -->

  {{ or_when("format", ".") }}
    {{ bound("from", "lo", "000000") }}{{ bound("until", "hi", "235959") }}
    {{ when("until", ".") }}{{ put("tail", "-$oai_hi") }}<!--#endif -->
    {{ put("name", "${oai_prefix}:${oai_set}") }}{{ put("key", "${oai_lo}0000000000") }}
    <!--#if expr="v('oai_lo') <= v('oai_hi')" -->{{ put("file", lookups.lists) }}<!--#else -->{{ no_echo() }}<!--#endif -->

  {% for verb, file in verb_files|items %}
  {{ or_when("verb", "^" ~ verb) }}{{ put("file", file) }}
  {% endfor %}
  <!--#endif -->
<!--#endif -->
<!--#include virtual="${oai_root}/request.xml" -->
{{ fault }}{{ closing }}
{% endfilter %}
