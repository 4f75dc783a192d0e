"""Invented news for tests."""

FLOOD = """\
NORTHWICK (AP) - Floods killed three people in the town of Northwick on Tuesday after the River Arle burst its banks.

Rescue crews moved 400 residents to a school on higher ground, the mayor, Helen Okafor, said. She called it the worst \
flood in forty years.

"We have never seen the water rise so fast. It is a very sad day for us all," Okafor told reporters.

The flood swept away the Mill Street bridge, cutting the only road to the hospital. Engineers said a temporary bridge \
would take two weeks to build.

Police arrested two men for looting flooded shops in the town centre.

It is a place that people love. The sky there is so blue in summer.

Forecasters expect more rain on Thursday, and the River Arle is likely to stay above flood level until the weekend.

The government promised 12 million pounds for flood defences along the river. However, residents said the money had \
come too late.
"""
