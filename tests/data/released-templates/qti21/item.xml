<?xml version="1.0" encoding="UTF-8"?>
{% set gaps = tasks | map(attribute="gaps") | sum(start=[]) %}
<assessmentItem xmlns="http://www.imsglobal.org/xsd/imsqti_v2p1" identifier="{{ item }}" title="{{ v.question.posed.id }} {{ v.code }}" adaptive="false" timeDependent="false">
{% for gap in gaps %}
  <responseDeclaration identifier="R-{{ gap.part }}" cardinality="{{ 'multiple' if gap.many else 'single' }}" baseType="{{ 'identifier' if gap.options else 'float' }}">
  {% if not gap.options %}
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
    <mapping {% if gap.many %}lowerBound="0" {% endif %}upperBound="{{ gap.points | number }}" defaultValue="{{ (-loss * gap.points) | number }}">
    {% for label, right in gap.options %}
      {% if right %}
      <mapEntry mapKey="C{{ loop.index }}-{{ gap.part }}" mappedValue="{{ (gap.points / (gap.rights if gap.many else 1)) | number }}"/>
      {% endif %}
    {% endfor %}
    </mapping>
  {% endif %}
  </responseDeclaration>
{% endfor %}
  <outcomeDeclaration identifier="SCORE" cardinality="single" baseType="float"><defaultValue><value>0</value></defaultValue></outcomeDeclaration>
  <outcomeDeclaration identifier="MAXSCORE" cardinality="single" baseType="float"><defaultValue><value>{{ v.points | number }}</value></defaultValue></outcomeDeclaration>
  <outcomeDeclaration identifier="FEEDBACK" cardinality="single" baseType="identifier"/>
  <itemBody>
    {{ stem }}
{% for task in tasks %}
  {% set first = task.gaps[0] %}
  {% if first.options and not first.caption %}
    <choiceInteraction responseIdentifier="R-{{ first.part }}" shuffle="false" maxChoices="{{ 0 if first.many else 1 }}">
      <prompt>{{ task.label }}</prompt>
    {% for label, right in first.options %}
      <simpleChoice identifier="C{{ loop.index }}-{{ first.part }}">{{ label }}</simpleChoice>
    {% endfor %}
    </choiceInteraction>
  {% else %}
    <p>{{ task.label }}</p>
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
{% for gap in gaps %}
    <responseCondition><responseIf>
  {% if gap.options and not (gap.many and gap.is_strict) %}
      <not><isNull><variable identifier="R-{{ gap.part }}"/></isNull></not>
      <setOutcomeValue identifier="SCORE"><sum><variable identifier="SCORE"/><mapResponse identifier="R-{{ gap.part }}"/></sum></setOutcomeValue>
  {% else %}
    {% if gap.options %}
      <match><variable identifier="R-{{ gap.part }}"/><correct identifier="R-{{ gap.part }}"/></match>
    {% else %}
      <equal {% if gap.tolerance == "0" %}toleranceMode="exact"{% else %}toleranceMode="absolute" tolerance="{{ gap.tolerance }} {{ gap.tolerance }}"{% endif %}><variable identifier="R-{{ gap.part }}"/><correct identifier="R-{{ gap.part }}"/></equal>
    {% endif %}
      <setOutcomeValue identifier="SCORE"><sum><variable identifier="SCORE"/><baseValue baseType="float">{{ gap.points | number }}</baseValue></sum></setOutcomeValue>
  {% endif %}
    </responseIf></responseCondition>
{% endfor %}
    <setOutcomeValue identifier="FEEDBACK"><baseValue baseType="identifier">SOLUTION</baseValue></setOutcomeValue>
  </responseProcessing>
  <modalFeedback outcomeIdentifier="FEEDBACK" identifier="SOLUTION" showHide="show">{{ solution }}</modalFeedback>
</assessmentItem>
