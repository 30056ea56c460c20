<?xml version="1.0" encoding="UTF-8"?>
<model unit="millimeter" xmlns="http://schemas.microsoft.com/3dmanufacturing/core/2015/02">
<metadata name="Application">Teeter</metadata>
<resources>
<basematerials id="1">
{% for piece, _ in objects %}
<base name="{{ piece.name }}" displaycolor="{{ piece.colour }}"/>
{% endfor %}
</basematerials>
{% for piece, mesh in objects %}
<object id="{{ loop.index + 1 }}" name="{{ piece.name }}" type="model" pid="1" pindex="{{ loop.index0 }}"><mesh>
<vertices>
{% for x, y, z in mesh.vertices.round(6).tolist() %}
<vertex x="{{ x }}" y="{{ y }}" z="{{ z }}"/>
{% endfor %}
</vertices>
<triangles>
{% for a, b, c in mesh.faces.tolist() %}
<triangle v1="{{ a }}" v2="{{ b }}" v3="{{ c }}"/>
{% endfor %}
</triangles>
</mesh></object>
{% endfor %}
</resources>
<build>
{% for _ in objects %}
<item objectid="{{ loop.index + 1 }}"/>
{% endfor %}
</build>
</model>
