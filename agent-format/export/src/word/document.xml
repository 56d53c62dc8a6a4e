<?xml version="1.0" encoding="UTF-8" standalone="yes"?>
{%- macro run(text) -%}
{% if let Some(url) = text.link %}<w:hyperlink r:id="link{{ self.link_id(url) }}">{% endif -%}
<w:r><w:rPr>
{%- if text.link.is_some() %}<w:rStyle w:val="Hyperlink"/>{% endif %}
{%- if text.is_bold %}<w:b/><w:bCs/>{% endif %}
{%- if text.is_struck %}<w:strike/>{% endif -%}
</w:rPr><w:t xml:space="preserve">{{ text.text }}</w:t></w:r>
{%- if text.link.is_some() %}</w:hyperlink>{% endif %}
{%- endmacro %}
<w:document xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main" xmlns:r="http://schemas.openxmlformats.org/officeDocument/2006/relationships">
<w:body>
{%- for block in blocks %}
{%- match block %}
{%- when Block::Title(text) %}
<w:p><w:pPr><w:pStyle w:val="Title"/></w:pPr><w:r><w:t xml:space="preserve">{{ text }}</w:t></w:r></w:p>
{%- when Block::Heading(text) %}
<w:p><w:pPr><w:pStyle w:val="Heading1"/></w:pPr><w:r><w:t xml:space="preserve">{{ text }}</w:t></w:r></w:p>
{%- when Block::Paragraph(line) %}
<w:p><w:pPr><w:spacing w:before="80" w:after="80"/></w:pPr>{% for text in line %}{% call run(text) %}{% endcall %}{% endfor %}</w:p>
{%- when Block::List(items) %}
{%- for (depth, line) in items %}
<w:p><w:pPr><w:numPr><w:ilvl w:val="{{ depth }}"/><w:numId w:val="1"/></w:numPr>{% if *depth == 0 %}<w:spacing w:before="60"/>{% endif %}</w:pPr>
{%- for text in line %}{% call run(text) %}{% endcall %}{% endfor %}</w:p>
{%- endfor %}
{%- when Block::Table(columns, rows) %}
{%- let widths = self.widths(columns, rows) %}
<w:tbl>
<w:tblPr><w:tblStyle w:val="TableGrid"/><w:tblW w:w="{{ self::TEXT_WIDTH }}" w:type="dxa"/><w:tblLayout w:type="fixed"/></w:tblPr>
<w:tblGrid>{% for width in widths.iter() %}<w:gridCol w:w="{{ width }}"/>{% endfor %}</w:tblGrid>
<w:tr><w:trPr><w:cantSplit/><w:tblHeader/></w:trPr>
{%- for (name, _) in columns %}
<w:tc><w:tcPr><w:tcW w:w="{{ widths[loop.index0] }}" w:type="dxa"/><w:shd w:val="clear" w:color="auto" w:fill="E9F2F0"/></w:tcPr><w:p><w:r><w:rPr><w:b/></w:rPr><w:t>{{ name }}</w:t></w:r></w:p></w:tc>
{%- endfor %}
</w:tr>
{%- for row in rows %}
<w:tr><w:trPr><w:cantSplit/></w:trPr>
{%- for text in row %}
<w:tc><w:tcPr><w:tcW w:w="{{ widths[loop.index0] }}" w:type="dxa"/></w:tcPr><w:p>{% call run(text) %}{% endcall %}</w:p></w:tc>
{%- endfor %}
</w:tr>
{%- endfor %}
</w:tbl>
{%- if loop.last %}
<w:p/>
{%- endif %}
{%- endmatch %}
{%- endfor %}
<w:sectPr><w:pgSz w:w="11906" w:h="16838"/><w:pgMar w:top="1134" w:right="1134" w:bottom="1134" w:left="1134" w:header="709" w:footer="709" w:gutter="0"/></w:sectPr>
</w:body>
</w:document>
