<c:ser>
  <c:idx val="{{index}}"/><c:order val="{{index}}"/>
  <c:tx><c:strRef><c:f>Sheet1!${{column}}$1</c:f><c:strCache>{{name}}</c:strCache></c:strRef></c:tx>
  {{look}}
  <c:dLbls>
    <c:numFmt formatCode="General" sourceLinked="0"/><c:spPr><a:noFill/></c:spPr>{{font}}<c:dLblPos val="{{position}}"/>
    <c:showLegendKey val="0"/><c:showVal val="{{labelled}}"/><c:showCatName val="0"/><c:showSerName val="0"/><c:showPercent val="0"/><c:showBubbleSize val="0"/>
  </c:dLbls>
  <c:cat><c:strRef><c:f>Sheet1!$A$2:$A${{last}}</c:f><c:strCache>{{categories}}</c:strCache></c:strRef></c:cat>
  <c:val><c:numRef><c:f>Sheet1!${{column}}$2:${{column}}${{last}}</c:f><c:numCache><c:formatCode>General</c:formatCode>{{values}}</c:numCache></c:numRef></c:val>
  {{tail}}
</c:ser>
