<!-- Table styles that a deck may name without defining them. The first also stands in for any other. -->
<tblStyleLst>
  <tblStyle styleId="{5C22544A-7EE6-4342-B048-85BDC9FD1C3A}">
    <wholeTbl>
      <tcTxStyle><schemeClr val="dk1"/></tcTxStyle>
      <tcStyle>
        <tcBdr>
          <left><ln w="12700"><solidFill><schemeClr val="lt1"/></solidFill></ln></left>
          <right><ln w="12700"><solidFill><schemeClr val="lt1"/></solidFill></ln></right>
          <top><ln w="12700"><solidFill><schemeClr val="lt1"/></solidFill></ln></top>
          <bottom><ln w="12700"><solidFill><schemeClr val="lt1"/></solidFill></ln></bottom>
          <insideH><ln w="12700"><solidFill><schemeClr val="lt1"/></solidFill></ln></insideH>
          <insideV><ln w="12700"><solidFill><schemeClr val="lt1"/></solidFill></ln></insideV>
        </tcBdr>
        <fill><solidFill><schemeClr val="accent1"><tint val="20000"/></schemeClr></solidFill></fill>
      </tcStyle>
    </wholeTbl>
    <band1H><tcStyle><fill><solidFill><schemeClr val="accent1"><tint val="40000"/></schemeClr></solidFill></fill></tcStyle></band1H>
    <band1V><tcStyle><fill><solidFill><schemeClr val="accent1"><tint val="40000"/></schemeClr></solidFill></fill></tcStyle></band1V>
    <lastCol>
      <tcTxStyle b="on"><schemeClr val="lt1"/></tcTxStyle>
      <tcStyle><fill><solidFill><schemeClr val="accent1"/></solidFill></fill></tcStyle>
    </lastCol>
    <firstCol>
      <tcTxStyle b="on"><schemeClr val="lt1"/></tcTxStyle>
      <tcStyle><fill><solidFill><schemeClr val="accent1"/></solidFill></fill></tcStyle>
    </firstCol>
    <lastRow>
      <tcTxStyle b="on"><schemeClr val="lt1"/></tcTxStyle>
      <tcStyle>
        <tcBdr><top><ln w="38100"><solidFill><schemeClr val="lt1"/></solidFill></ln></top></tcBdr>
        <fill><solidFill><schemeClr val="accent1"/></solidFill></fill>
      </tcStyle>
    </lastRow>
    <firstRow>
      <tcTxStyle b="on"><schemeClr val="lt1"/></tcTxStyle>
      <tcStyle>
        <tcBdr><bottom><ln w="38100"><solidFill><schemeClr val="lt1"/></solidFill></ln></bottom></tcBdr>
        <fill><solidFill><schemeClr val="accent1"/></solidFill></fill>
      </tcStyle>
    </firstRow>
  </tblStyle>
  <tblStyle styleId="{2D5ABB26-0587-4C30-8999-92F81FD0307C}"/>
  <tblStyle styleId="{5940675A-B579-460E-94D1-54222C63F5DA}">
    <wholeTbl>
      <tcStyle>
        <tcBdr>
          <left><ln w="12700"><solidFill><schemeClr val="tx1"/></solidFill></ln></left>
          <right><ln w="12700"><solidFill><schemeClr val="tx1"/></solidFill></ln></right>
          <top><ln w="12700"><solidFill><schemeClr val="tx1"/></solidFill></ln></top>
          <bottom><ln w="12700"><solidFill><schemeClr val="tx1"/></solidFill></ln></bottom>
          <insideH><ln w="12700"><solidFill><schemeClr val="tx1"/></solidFill></ln></insideH>
          <insideV><ln w="12700"><solidFill><schemeClr val="tx1"/></solidFill></ln></insideV>
        </tcBdr>
      </tcStyle>
    </wholeTbl>
  </tblStyle>
</tblStyleLst>
