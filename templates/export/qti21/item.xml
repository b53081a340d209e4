<?xml version="1.0" encoding="UTF-8"?>
{% set gaps = tasks | map(attribute="gaps") | sum(start=[]) %}
<assessmentItem xmlns="http://www.imsglobal.org/xsd/imsqti_v2p1" identifier="{{ item }}" title="{{ v.question.posed.id }} {{ v.code }}" xml:lang="{{ bank.language }}" adaptive="false" timeDependent="false">
{% for gap in gaps %}
  <responseDeclaration identifier="R-{{ gap.part }}" cardinality="{{ 'multiple' if gap.many else 'single' }}" baseType="{{ 'identifier' if gap.options else 'string' if gap.lines else 'float' }}">
  {% if gap.lines %}
    {# A written answer has no key. #}
  {% elif not gap.options %}
    <correctResponse><value>{{ gap.value }}</value></correctResponse>
  {% else %}
    <correctResponse>
    {% for label, right in gap.options %}
      {% if right and (gap.many or loop.index == gap.first_right) %}
      <value>C{{ loop.index }}-{{ gap.part }}</value>
      {% endif %}
    {% endfor %}
    </correctResponse>
    {% set loss = gap.cost if gap.many else penalty if gap.is_penalised else 0 %}
    <mapping {% if gap.many %}lowerBound="0" {% endif %}upperBound="{{ gap.points | double }}" defaultValue="{{ (-loss * gap.points) | double }}">
    {% for label, right in gap.options %}
      {% if right %}
      <mapEntry mapKey="C{{ loop.index }}-{{ gap.part }}" mappedValue="{{ (gap.points / (gap.rights if gap.many else 1)) | double }}"/>
      {% elif gap.many and gap.cost_of(label) != loss %}
      <mapEntry mapKey="C{{ loop.index }}-{{ gap.part }}" mappedValue="{{ (-gap.cost_of(label) * gap.points) | double }}"/>
      {% endif %}
    {% endfor %}
    </mapping>
  {% endif %}
  </responseDeclaration>
{% endfor %}
  <outcomeDeclaration identifier="SCORE" cardinality="single" baseType="float"><defaultValue><value>0</value></defaultValue></outcomeDeclaration>
  <outcomeDeclaration identifier="MAXSCORE" cardinality="single" baseType="float"><defaultValue><value>{{ v.points | double }}</value></defaultValue></outcomeDeclaration>
  <outcomeDeclaration identifier="FEEDBACK" cardinality="single" baseType="identifier"/>
{% for gap in gaps if gap.feedback %}
  <outcomeDeclaration identifier="F-{{ gap.part }}" cardinality="{{ 'multiple' if gap.many else 'single' }}" baseType="identifier"/>
{% endfor %}
  <itemBody>
    {{ stem }}
{% for task in tasks %}
  {% set first = task.gaps[0] %}
  {% set is_prompt = task.label and task.label is one_paragraph and (first.lines or first.options) and not first.caption %}
  {% if not is_prompt %}
    {{ task.label | blocks }}
  {% endif %}
  {% if first.lines %}
    <extendedTextInteraction responseIdentifier="R-{{ first.part }}" expectedLines="{{ first.lines }}">
    {% if is_prompt %}
      <prompt>{{ task.label }}</prompt>
    {% endif %}
    </extendedTextInteraction>
    {% if guides[task.name] %}
    <rubricBlock view="scorer">{{ guides[task.name] }}</rubricBlock>
    {% endif %}
  {% elif first.options and not first.caption %}
    <choiceInteraction responseIdentifier="R-{{ first.part }}" shuffle="false" maxChoices="{{ 0 if first.many else 1 }}">
    {% if is_prompt %}
      <prompt>{{ task.label }}</prompt>
    {% endif %}
    {% for label, right in first.options %}
      <simpleChoice identifier="C{{ loop.index }}-{{ first.part }}">{{ label | fitting }}</simpleChoice>
    {% endfor %}
    </choiceInteraction>
  {% else %}
    {% for gap in task.gaps %}
    <p>{{ gap.caption }}
      {% if gap.options %}
      <inlineChoiceInteraction responseIdentifier="R-{{ gap.part }}" shuffle="false">
        {% for label, right in gap.options %}
        <inlineChoice identifier="C{{ loop.index }}-{{ gap.part }}">{{ label }}</inlineChoice>
        {% endfor %}
      </inlineChoiceInteraction>
      {% else %}
      <textEntryInteraction responseIdentifier="R-{{ gap.part }}" expectedLength="8"/>
      {% endif %}
    </p>
    {% endfor %}
  {% endif %}
{% endfor %}
  </itemBody>
  <responseProcessing>
    <setOutcomeValue identifier="SCORE"><baseValue baseType="float">0</baseValue></setOutcomeValue>
{% for gap in gaps if not gap.lines %}
  {% if gap.feedback %}
    <setOutcomeValue identifier="F-{{ gap.part }}"><variable identifier="R-{{ gap.part }}"/></setOutcomeValue>
  {% endif %}
    <responseCondition><responseIf>
  {% if gap.options and not (gap.many and gap.is_strict) %}
      <not><isNull><variable identifier="R-{{ gap.part }}"/></isNull></not>
      <setOutcomeValue identifier="SCORE"><sum><variable identifier="SCORE"/><mapResponse identifier="R-{{ gap.part }}"/></sum></setOutcomeValue>
  {% else %}
    {% if gap.options %}
      <match><variable identifier="R-{{ gap.part }}"/><correct identifier="R-{{ gap.part }}"/></match>
    {% elif gap.roundings %}
      <or>
      {% for value, tolerance in gap.roundings %}
        <equal {% if tolerance == "0" %}toleranceMode="exact"{% else %}toleranceMode="absolute" tolerance="{{ tolerance }} {{ tolerance }}"{% endif %}><variable identifier="R-{{ gap.part }}"/><baseValue baseType="float">{{ value }}</baseValue></equal>
      {% endfor %}
      </or>
    {% else %}
      <equal {% if gap.tolerance == "0" %}toleranceMode="exact"{% else %}toleranceMode="absolute" tolerance="{{ gap.tolerance }} {{ gap.tolerance }}"{% endif %}><variable identifier="R-{{ gap.part }}"/><correct identifier="R-{{ gap.part }}"/></equal>
    {% endif %}
      <setOutcomeValue identifier="SCORE"><sum><variable identifier="SCORE"/><baseValue baseType="float">{{ gap.points | double }}</baseValue></sum></setOutcomeValue>
  {% endif %}
    </responseIf></responseCondition>
{% endfor %}
    {# Shares such as sevenths do not add up exactly as floats. #}
    <responseCondition><responseIf>
      <gte><sum><variable identifier="SCORE"/><baseValue baseType="float">0.000000001</baseValue></sum><variable identifier="MAXSCORE"/></gte>
      <setOutcomeValue identifier="SCORE"><variable identifier="MAXSCORE"/></setOutcomeValue>
    </responseIf></responseCondition>
    <setOutcomeValue identifier="FEEDBACK"><baseValue baseType="identifier">SOLUTION</baseValue></setOutcomeValue>
  </responseProcessing>
  <modalFeedback outcomeIdentifier="FEEDBACK" identifier="SOLUTION" showHide="show">{{ solution }}</modalFeedback>
{% for gap in gaps %}
  {% for text in gap.feedback %}
    {% if text %}
  <modalFeedback outcomeIdentifier="F-{{ gap.part }}" identifier="C{{ loop.index }}-{{ gap.part }}" showHide="show">{{ text | blocks }}</modalFeedback>
    {% endif %}
  {% endfor %}
{% endfor %}
</assessmentItem>
