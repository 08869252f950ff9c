<p:par><p:cTn id="{{id}}" presetID="10" presetClass="entr" presetSubtype="0" fill="hold" grpId="0" nodeType="{{start}}">
  <p:stCondLst><p:cond delay="0"/></p:stCondLst>
  <p:childTnLst>
    <p:set>
      <p:cBhvr>
        <p:cTn id="{{set}}" dur="1" fill="hold"><p:stCondLst><p:cond delay="0"/></p:stCondLst></p:cTn>
        <p:tgtEl><p:spTgt spid="{{shape}}"/></p:tgtEl>
        <p:attrNameLst><p:attrName>style.visibility</p:attrName></p:attrNameLst>
      </p:cBhvr>
      <p:to><p:strVal val="visible"/></p:to>
    </p:set>
    <p:animEffect transition="in" filter="fade">
      <p:cBhvr><p:cTn id="{{fade}}" dur="400"/><p:tgtEl><p:spTgt spid="{{shape}}"/></p:tgtEl></p:cBhvr>
    </p:animEffect>
  </p:childTnLst>
</p:cTn></p:par>
