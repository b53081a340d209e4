<?xml version="1.0" encoding="UTF-8"?>
<manifest xmlns="http://www.imsglobal.org/xsd/imscp_v1p1" identifier="manifest-{{ bank.slug }}">
  <metadata><schema>QTIv2.1 Package</schema><schemaversion>1.0.0</schemaversion></metadata>
  <organizations/>
  <resources>
    <resource identifier="test-{{ bank.slug }}" type="imsqti_test_xmlv2p1" href="test.xml">
      <file href="test.xml"/>
    {% for group, names in groups %}
      {% for item, image in names %}
      <dependency identifierref="{{ item }}"/>
      {% endfor %}
    {% endfor %}
    </resource>
  {% for group, names in groups %}
    {% for item, image in names %}
    <resource identifier="{{ item }}" type="imsqti_item_xmlv2p1" href="{{ item }}.xml"><file href="{{ item }}.xml"/>{% if image != no_image %}<file href="{{ image }}"/>{% endif %}{% for path in pictures[item] %}<file href="{{ path }}"/>{% endfor %}</resource>
    {% endfor %}
  {% endfor %}
  </resources>
</manifest>
