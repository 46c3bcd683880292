{# The echo of the request, and then the answer. Shared by nginx and Apache, which clear the arguments that must not be echoed. #}
<request
{%- for name, variable in echoed -%}
<!--#if expr="$oai_{{ variable }}" --> {{ name }}="<!--#echo encoding="entity" var="oai_{{ variable }}" -->"<!--#endif -->
{%- endfor -%}
>{{ base_url }}</request>
<!--#include virtual="${oai_root}/$oai_file" -->
{{- "" -}}
