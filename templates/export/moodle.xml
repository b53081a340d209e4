<?xml version="1.0" encoding="UTF-8"?>
{# A text, with the files of the pictures in it. #}
{% macro text(html) %}
    <text>{{ html | forceescape }}</text>
  {% for file in files_in(html) %}
    <file name="{{ file.name }}" path="/" encoding="base64">{{ file.base64 | safe }}</file>
  {% endfor %}
{% endmacro %}
<quiz>
{% for category, group, questions in groups %}
<question type="category"><category><text>{{ category }}</text></category></question>
{% for q in questions %}
<question type="{{ q.kind }}">
  <name><text>{{ group.id }} {{ q.code }}</text></name>
  <questiontext format="html">
{{ text(q.text) }}
  {%- if q.v.picture %}
    <file name="{{ q.v.picture.name }}" path="/" encoding="base64">{{ q.v.picture.base64 | safe }}</file>
  {% endif %}
  </questiontext>
  <generalfeedback format="html">
{{ text(q.feedback) }}
  {%- for picture in q.v.solved %}
    <file name="{{ picture.name }}" path="/" encoding="base64">{{ picture.base64 | safe }}</file>
  {% endfor %}
  </generalfeedback>
  <idnumber>{{ q.code }}</idnumber>
  {% if q.kind != "cloze" %}
  <defaultgrade>{{ q.points | number }}</defaultgrade>
  {% endif %}
  {% if q.kind == "multichoice" %}
  <single>{{ "true" if q.is_single else "false" }}</single>
  <shuffleanswers>0</shuffleanswers>
  <answernumbering>none</answernumbering>
  <showstandardinstruction>0</showstandardinstruction>
  {% endif %}
  {% if q.kind in ("multichoice", "truefalse") %}
    {% for percentage, label, feedback in q.answers %}
  <answer fraction="{{ percentage }}" format="html">
{{ text(label) }}    <feedback format="html">
{{ text(feedback) }}    </feedback>
  </answer>
    {% endfor %}
  {% elif q.kind == "numerical" %}
    {% for value, tolerance in q.targets %}
  <answer fraction="100"><text>{{ value }}</text><tolerance>{{ tolerance }}</tolerance></answer>
    {% endfor %}
  {% elif q.kind == "essay" %}
  <responseformat>plain</responseformat>
  <responsefieldlines>{{ q.lines }}</responsefieldlines>
  <graderinfo format="html">
{{ text(q.guide) }}  </graderinfo>
  {% endif %}
  <tags><tag><text>{{ q.v.question.posed.kind }}</text></tag></tags>
</question>
{% endfor %}
{% endfor %}
</quiz>
