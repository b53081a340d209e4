<?xml version="1.0" encoding="UTF-8"?>
<quiz identifier="{{ quiz }}" xmlns="http://canvas.instructure.com/xsd/cccv1p0">
  <title>{{ bank.title }}</title>
  <description>{{ about | forceescape }}</description>
  <shuffle_answers>false</shuffle_answers>
  <quiz_type>assignment</quiz_type>
  <points_possible>{{ points | number }}</points_possible>
  <allowed_attempts>1</allowed_attempts>
</quiz>
