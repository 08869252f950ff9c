<c:catAx>
  <c:axId val="1"/><c:scaling><c:orientation val="{{order}}"/></c:scaling><c:delete val="0"/><c:axPos val="{{names}}"/>
  <c:majorTickMark val="none"/><c:minorTickMark val="none"/><c:tickLblPos val="low"/>
  <c:spPr>{{rule}}</c:spPr>{{font}}
  <c:crossAx val="2"/><c:crosses val="autoZero"/><c:tickLblSkip val="{{stride}}"/>
</c:catAx>
<c:valAx>
  <c:axId val="2"/><c:scaling><c:orientation val="minMax"/>{{floor}}</c:scaling><c:delete val="{{hidden}}"/><c:axPos val="{{numbers}}"/>
  {{grid}}<c:numFmt formatCode="General" sourceLinked="0"/>
  <c:majorTickMark val="none"/><c:minorTickMark val="none"/><c:tickLblPos val="nextTo"/>
  <c:spPr><a:ln><a:noFill/></a:ln></c:spPr>{{font}}
  <c:crossAx val="1"/><c:crosses val="autoZero"/><c:crossBetween val="between"/>
</c:valAx>
