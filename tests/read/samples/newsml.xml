<?xml version="1.0" encoding="UTF-8"?>
<newsMessage xmlns="http://iptc.org/std/nar/2006-10-01/">
  <itemSet>
    <newsItem guid="wire-17" version="2" xml:lang="en-GB">
      <itemMeta>
        <itemClass qcode="ninat:text"/>
        <provider><name>Harbour Wire</name></provider>
        <versionCreated>2027-01-23T10:00:00Z</versionCreated>
        <pubStatus qcode="stat:usable"/>
        <edNote>Corrects the count of the injured.</edNote>
      </itemMeta>
      <contentMeta>
        <urgency>3</urgency>
        <subject qcode="medtop:17000000"><name>weather</name></subject>
        <headline>Storm shuts the bridge</headline>
      </contentMeta>
      <contentSet>
        <inlineXML contenttype="application/xhtml+xml" wordcount="17">
          <html xmlns="http://www.w3.org/1999/xhtml"><body>
            <h1>Storm shuts the bridge</h1>
            <p><span class="dateline">Leeds - </span>A storm closed the harbour bridge on Saturday.</p>
            <p>Two people were hurt when a café awning fell.</p>
          </body></html>
        </inlineXML>
      </contentSet>
    </newsItem>
    <newsItem guid="picture-4"><itemMeta><itemClass qcode="ninat:picture"/></itemMeta></newsItem>
  </itemSet>
</newsMessage>
