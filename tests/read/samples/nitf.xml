<?xml version="1.0" encoding="UTF-8"?>
<nitf xmlns="http://iptc.org/std/NITF/2006-10-18/">
  <head>
    <title>Storm</title>
    <tobject><tobject.subject tobject.subject.refnum="17000000" tobject.subject.type="weather"/></tobject>
    <docdata management-status="usable">
      <doc-id id-string="wire-17"/>
      <urgency ed-urg="3"/>
      <date.issue norm="20270123T100000Z"/>
      <ed-msg info="Pictures to follow."/>
      <doc.copyright holder="Harbour Wire"/>
    </docdata>
  </head>
  <body>
    <body.head>
      <hedline><hl1>Storm shuts the bridge</hl1></hedline>
      <abstract>The bridge is shut.</abstract>
    </body.head>
    <body.content>
      <block>
        <p>A storm closed the <location>harbour bridge</location> on <br/>Saturday.</p>
        <media media-type="image"><media-caption>The bridge at dawn.</media-caption></media>
        <hl2>Injuries</hl2>
        <p>Two people were hurt when a café awning fell.</p>
        <note><body.content><p>Editors, check the count.</p></body.content></note>
      </block>
    </body.content>
  </body>
</nitf>
