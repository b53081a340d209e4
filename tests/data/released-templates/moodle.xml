<?xml version="1.0" encoding="UTF-8"?>
<quiz>
{% for category, group, questions in groups %}
<question type="category"><category><text>{{ category }}</text></category></question>
{% for q in questions %}
<question type="cloze">
  <name><text>{{ group.id }} {{ q.v.code }}</text></name>
  <questiontext format="html">
    <text>{{ q.text | forceescape }}</text>
    <file name="{{ q.v.picture.name }}" path="/" encoding="base64">{{ q.v.picture.base64 | safe }}</file>
  </questiontext>
  <generalfeedback format="html">
    <text>{{ q.feedback | forceescape }}</text>
  {% for picture in q.v.solved %}
    <file name="{{ picture.name }}" path="/" encoding="base64">{{ picture.base64 | safe }}</file>
  {% endfor %}
  </generalfeedback>
  <idnumber>{{ q.v.code }}</idnumber>
  <tags><tag><text>{{ q.v.question.posed.kind }}</text></tag></tags>
</question>
{% endfor %}
{% endfor %}
</quiz>
