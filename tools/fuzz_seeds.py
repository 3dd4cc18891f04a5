"""Sound files of our own making, for the parsers that the sandbox's replies do not reach."""

import json
from datetime import date

from sandbox import dart, g2b
from sandbox.sec_filings import UNITS, context, inline_page

RSS = """<?xml version="1.0" encoding="euc-kr"?><!DOCTYPE rss [<!ENTITY a "b">]>
<rss xmlns:dc="http://purl.org/dc/elements/1.1/"><channel><title>신문</title><ttl>60</ttl>
<item><title>R&amp;D&nbsp;3000억</title><link>../a?x=1&utm_source=b</link><guid isPermaLink="false">7</guid>
<description><![CDATA[<p>One<br>two</p><table><td>3</table>]]></description><dc:creator>Kim</dc:creator>
<pubDate>Tue, 30 Apr 2024 14:37:38 +0900</pubDate></item>
<item><title>Two</title><dc:date>2024년 5월 1일 오후 3시 5분</dc:date></item></channel></rss>""".encode("cp949")
ATOM = b"""<feed xmlns="http://www.w3.org/2005/Atom" xml:base="https://a.example/x/"><author><name>A</name></author>
<entry><id>tag:1</id><link rel="alternate" href="./1"/><title type="html">&lt;b&gt;One</title><category term="c"/>
<content type="xhtml"><div><p>Text</p></div></content><summary mode="base64">T25l</summary>
<updated>2024-05-01T01:02:03.456-05:00</updated></entry></feed>"""
JSON_ITEM = {"id": 1, "url": "/1", "content_html": "<p>One", "tags": ["a"], "date_published": "1714521600"}
JSON_FEED = json.dumps({"version": "1.1", "authors": [{"name": "A"}], "items": [JSON_ITEM]}).encode()
OPML = b"""<opml><body><outline text="Folder"><outline title="One" xmlUrl="https://a.example/rss?x=1&amp;y=2"/>
</outline><outline text="Two" xmlUrl="https://b.example/feed"/></body></opml>"""
ALIASES = 'alias,stock_code,scope,from,to\n모전,990010,news,2024-01-31,\n"Sand, Inc.",990010,,,3/31/2025\n'.encode()
FORM_INDEX = f"""Description: Daily Index\nLast Data Received: May 1, 2024\n\nForm Type   {"Company Name":62}CIK
{"-" * 99}\n{"1-A POS":12}{"Seven  Inc":62}7           20240501    edgar/data/7/0000000007-24-000001.txt\n""".encode()
SYMBOLS = b'Mine\n\nName,Ticker\n"Zed, Inc.",ZZA\nB,ZZB.A\n'
NAMES = "(주)모래전자\r\n990010\r\nMorae Electronics Co., Ltd.\r\n".encode()
FRED_CSV = b"observation_date,ZZA,ZZB\n2024-01-01,1.5,.\n2024-02-01,-0.123456789012345,\n"
EXCHANGES = b'{"fields": ["cik", "name", "ticker", "exchange"], "data": [[7, "Seven", "ZZS-B", null]]}'
DOTENV = b"# Keys\nexport ONE='a b' # note\nTWO=\"c\"\r\nTHREE=d\n"
SETTINGS = b"""[sources.typed]
provider = "web"
enabled = false
url = "https://a.example/x/../list?key=${KEY}&page=2#top"
items = "div#main > ul.news li:not(.ad):nth-child(2), a[href^='/v'] + b ~ i:first-child"
start = 2024-01-31
every = "90m"
rate = ["5/s", "1/10s"]
max_raw_size = "1.5 GiB"
timezone = "Asia/Seoul"
created_at = "2024-01-31T09:00:00.5+09:00"
"""
ROBOTS = (
    b"User-agent: other\nDisallow: /\n\nUser-agent: headwater\nAllow: /news/*/view$\nDisallow: /*?idxno=1001 # one\n"
)
ARTICLE = """<!DOCTYPE html><meta charset="euc-kr"><meta property="og:title" content="하나"><title>Two</title>
<script type="application/ld+json">{"datePublished": "May 1st, 2024 at 3:05 p.m. ET"}</script>
<nav><a href=/>Home</a></nav>
<article><div class="articleBody"><h2>Head</h2><p>A first paragraph, long enough to be taken for prose.
<br>Its second line.
<table><tr><td>1<td><a href=x>2</a></table><figure><img src=y></figure><p style="display:none">Unseen</div>
<div class="articleBody"><p>A second block, which an advert has cut off from the first.</div></article>""".encode(
    "cp949"
)
DART_HTML = dart.zipped({"1.xml": b"<html><title>One</title><body><table><tr><td>Two</table>", "2.jpg": b"\xff\xd8"})

_NOTICE = "".join(f"<{name}>{text}</{name}>" for name, text in g2b.notice("ZX1", "2024-05-01 09:00:00").items())
G2B_XML = (
    "<response><header><resultCode>00</resultCode></header>"
    f"<body><items><item>{_NOTICE}</item></items><totalCount>1</totalCount></body></response>"
).encode()

_TRANSFORMED = {
    "ixt:num-comma-decimal": "1.234,50",
    "ixt:num-unit-decimal": "5 dollars 7 cents",
    "ixt:fixed-zero": "-",
    "ixt:date-monthname-day-year-en": "September 30, 2024",
    "ixt:date-day-monthroman-year": "30 IX 2024",
    "ixt:date-month-day": "9/30",
    "ixt-sec:numwordsen": "one million two hundred and three",
    "ixt-sec:durwordsen": "three years, two months and 5 days",
    "ixt-sec:duryear": "7.3",
    "ixt-sec:datequarterend": "third quarter of 2024",
    "ixt-sec:exchnameen": "The Nasdaq Stock Market LLC",
    "ixt-sec:stateprovnameen": "New York",
    "ixt-sec:edgarprovcountryen": "Ontario",
    "ixt-sec:entityfilercategoryen": "Large accelerated filer",
    "ixt-sec:boolballotbox": "☒",
}
_MEMBERS = (
    '<xbrldi:explicitMember dimension="us-gaap:Axis">zz:Member</xbrldi:explicitMember>'
    '<xbrldi:typedMember dimension="zz:Typed"><zz:value>7</zz:value></xbrldi:typedMember>'
)
_INLINE = inline_page(
    "".join(
        f'<ix:nonNumeric name="zz:A" contextRef="c" format="{name}">{text}</ix:nonNumeric>\n'
        for name, text in _TRANSFORMED.items()
    )
    + '<ix:nonNumeric name="zz:B" contextRef="c" escape="true" continuedAt="more"><b>One</b><ix:exclude>2</ix:exclude>'
    '<ix:nonFraction name="zz:C" contextRef="c" unitRef="each" decimals="INF" scale="-2" sign="-">0.7</ix:nonFraction>'
    '</ix:nonNumeric><ix:continuation id="more">Three</ix:continuation>',
    context("c", 7, None, date(2024, 3, 31), _MEMBERS) + UNITS,
)
DAILY_FEED_FILING = (
    b"<SUBMISSION>\r<ACCESSION-NUMBER>0000000007-24-000002\r<TYPE>10-Q\r<ITEMS>2.02\r<FILING-DATE>20240501\r<FILER>\r"
    b"<COMPANY-DATA>\r<CONFORMED-NAME>Seven\r<CIK>7\r</COMPANY-DATA>\r</FILER>\r<DOCUMENT>\r<TYPE>10-Q\r"
    b"<FILENAME>a.htm\r<TEXT>\r<XBRL>\r" + _INLINE + b"</XBRL>\r</TEXT>\r</DOCUMENT>\r</SUBMISSION>\r"
)
SIGNED_FILING = b"""-----BEGIN PRIVACY-ENHANCED MESSAGE-----\n\n<SEC-DOCUMENT>\n<SEC-HEADER>
ACCESSION NUMBER:\t0000000007-99-000003\nCONFORMED SUBMISSION TYPE:\t8-K\nITEM INFORMATION:\tOther events
FILED AS OF DATE:\t19990503\n</SEC-HEADER>\n<DOCUMENT>\n<TYPE>8-K\n<TEXT>\n<PAGE>\n- ---- One\n..Two\n<TABLE><S>3
</TEXT>\n</DOCUMENT>\n</SEC-DOCUMENT>\n"""
