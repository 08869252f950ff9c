<p:par><p:cTn id="{{outer}}" fill="hold"><p:stCondLst><p:cond delay="indefinite"/></p:stCondLst><p:childTnLst>
  <p:par><p:cTn id="{{inner}}" fill="hold"><p:stCondLst><p:cond delay="0"/></p:stCondLst><p:childTnLst>{{effects}}</p:childTnLst></p:cTn></p:par>
</p:childTnLst></p:cTn></p:par>
