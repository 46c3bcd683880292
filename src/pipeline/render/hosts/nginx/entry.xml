{{ opening }}{{ now }}</responseDate>
<!--#include virtual="$oai_next" wait="yes" -->{{ fault }}{{ closing -}}
