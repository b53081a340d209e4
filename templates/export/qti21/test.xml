<?xml version="1.0" encoding="UTF-8"?>
<assessmentTest xmlns="http://www.imsglobal.org/xsd/imsqti_v2p1" identifier="test-{{ bank.slug }}" title="{{ bank.title }}">
  <outcomeDeclaration identifier="SCORE" cardinality="single" baseType="float"/>
  <testPart identifier="part" navigationMode="nonlinear" submissionMode="simultaneous">
  {% for group, names in groups %}
    <assessmentSection identifier="section{{ group.number }}" title="{{ group.id }} {{ group.title }}" visible="true">
      <selection select="1"/>
    {% for item, image in names %}
      <assessmentItemRef identifier="{{ item }}" href="{{ item }}.xml"/>
    {% endfor %}
    </assessmentSection>
  {% endfor %}
  </testPart>
  <outcomeProcessing>
    <setOutcomeValue identifier="SCORE"><sum><testVariables variableIdentifier="SCORE"/></sum></setOutcomeValue>
  </outcomeProcessing>
</assessmentTest>
