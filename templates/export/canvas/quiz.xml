<?xml version="1.0" encoding="UTF-8"?>
<questestinterop xmlns="http://www.imsglobal.org/xsd/ims_qtiasiv1p2">
<assessment ident="{{ quiz }}" title="{{ bank.title }}">
<section ident="root_section">
{% for group, items in groups %}
<section ident="{{ quiz }}-group{{ group.number }}" title="{{ group.id }} {{ group.title }}">
<selection_ordering><selection>
  <selection_number>1</selection_number>
  <selection_extension><points_per_item>{{ group.points | number }}</points_per_item></selection_extension>
</selection></selection_ordering>
{% for item in items %}
<item ident="{{ item.ident }}" title="{{ group.id }} {{ item.code }}">
  <itemmetadata><qtimetadata>
    <qtimetadatafield><fieldlabel>question_type</fieldlabel><fieldentry>{{ item.kind }}</fieldentry></qtimetadatafield>
    <qtimetadatafield><fieldlabel>points_possible</fieldlabel><fieldentry>{{ group.points | number }}</fieldentry></qtimetadatafield>
  </qtimetadata></itemmetadata>
  <presentation>
    <material><mattext texttype="text/html">{{ ("<div>" ~ item.text ~ "</div>") | forceescape }}</mattext></material>
  {% if item.kind == "essay_question" %}
    <response_str ident="response1" rcardinality="Single"><render_fib><response_label ident="answer1" rshuffle="No"/></render_fib></response_str>
  {% endif %}
  {% for response in item.responses %}
    {% set base = 1000 * loop.index %}
    {% if not response.options %}
    <response_str ident="response1" rcardinality="Single"><render_fib fibtype="Decimal"><response_label ident="answer1"/></render_fib></response_str>
    {% else %}
    <response_lid ident="{{ response.ident }}" rcardinality="{{ 'Multiple' if item.kind == 'multiple_answers_question' else 'Single' }}">
      {% if response.blank %}
      <material><mattext texttype="text/plain">{{ response.blank }}</mattext></material>
      {% endif %}
      <render_choice>
      {% for label, right in response.options %}
        <response_label ident="{{ base + loop.index }}"><material><mattext texttype="{{ 'text/html' if response.is_html else 'text/plain' }}">{{ label | forceescape if response.is_html else label }}</mattext></material></response_label>
      {% endfor %}
      </render_choice>
    </response_lid>
    {% endif %}
  {% endfor %}
  </presentation>
  <resprocessing>
    <outcomes><decvar maxvalue="100" minvalue="0" varname="SCORE" vartype="Decimal"/></outcomes>
    <respcondition continue="Yes"><conditionvar><other/></conditionvar><displayfeedback feedbacktype="Response" linkrefid="general_fb"/></respcondition>
  {% for response in item.responses %}
    {% set base = 1000 * loop.index %}
    {% for text in response.feedback %}
      {% if text %}
    <respcondition continue="Yes"><conditionvar><varequal respident="response1">{{ base + loop.index }}</varequal></conditionvar><displayfeedback feedbacktype="Response" linkrefid="{{ base + loop.index }}_fb"/></respcondition>
      {% endif %}
    {% endfor %}
    <respcondition continue="{{ 'Yes' if response.blank else 'No' }}">
      <conditionvar>
      {% if not response.options %}
        <or>
          <varequal respident="response1">{{ item.value }}</varequal>
          <and><vargte respident="response1">{{ item.low }}</vargte><varlte respident="response1">{{ item.high }}</varlte></and>
        </or>
      {% elif item.kind == "multiple_answers_question" %}
        <and>
        {% for label, right in response.options %}
          {% if right %}
          <varequal respident="response1">{{ base + loop.index }}</varequal>
          {% else %}
          <not><varequal respident="response1">{{ base + loop.index }}</varequal></not>
          {% endif %}
        {% endfor %}
        </and>
      {% else %}
        <varequal respident="{{ response.ident }}">{{ base + response.first_right }}</varequal>
      {% endif %}
      </conditionvar>
      <setvar action="{{ 'Add' if response.blank else 'Set' }}" varname="SCORE">{{ item.share | number }}</setvar>
    </respcondition>
  {% endfor %}
  {% if item.kind == "essay_question" %}
    <respcondition continue="No"><conditionvar><other/></conditionvar></respcondition>
  {% endif %}
  </resprocessing>
  <itemfeedback ident="general_fb"><flow_mat><material><mattext texttype="text/html">{{ item.feedback | forceescape }}</mattext></material></flow_mat></itemfeedback>
  {% for response in item.responses %}
    {% set base = 1000 * loop.index %}
    {% for text in response.feedback %}
      {% if text %}
  <itemfeedback ident="{{ base + loop.index }}_fb"><flow_mat><material><mattext texttype="text/html">{{ text | forceescape }}</mattext></material></flow_mat></itemfeedback>
      {% endif %}
    {% endfor %}
  {% endfor %}
</item>
{% endfor %}
</section>
{% endfor %}
</section>
</assessment>
</questestinterop>
