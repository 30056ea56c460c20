"""GLSL. It does little, for without a graphics card every operation costs frames."""

_HEAD = """#version 330 core
const vec3 LIGHT = normalize(vec3(-0.42, -0.55, 0.72));
"""
_MESH = """
layout(location = 0) in vec3 position;
layout(location = 1) in vec3 normal;
layout(location = 2) in vec2 vertex_uv;
uniform mat4 model;
"""

MESH_VERTEX = f"""{_HEAD}{_MESH}
uniform mat4 camera;
out vec3 at, facing;
out vec2 uv;
void main() {{
    at = (model * vec4(position, 1)).xyz;
    facing = normalize(mat3(model) * normal);
    uv = vertex_uv;
    gl_Position = camera * vec4(at, 1);
}}"""

PROP_FRAGMENT = f"""{_HEAD}
uniform sampler2D skin;
uniform vec4 eye, tint, opacity;
in vec3 at, facing;
in vec2 uv;
out vec4 colour;
void main() {{
    vec3 n = normalize(facing);
    vec3 light = vec3(0.72, 0.71, 0.72) + 0.06 * n.z + vec3(0.56, 0.56, 0.55) * max(dot(n, LIGHT), 0.0);
    vec3 halfway = normalize(LIGHT + normalize(eye.xyz - at));
    float varnish = 0.14 * pow(max(dot(n, halfway), 0.0), 24.0);
    vec3 lit = texture(skin, uv, -0.6).rgb * light + varnish;
    colour = vec4(mix(lit, tint.rgb, tint.a), opacity.a);
}}"""

TABLE_FRAGMENT = f"""{_HEAD}
uniform sampler2D skin, shadows;
uniform vec4 table;
in vec3 at, facing;
in vec2 uv;
out vec4 colour;
void main() {{
    float shade = texture(shadows, 0.5 + 0.5 * at.xy / table.xy).r * facing.z;
    vec3 light = 0.72 + 0.44 * dot(facing, LIGHT) - shade * vec3(0.42, 0.44, 0.40);
    colour = vec4(textureLod(skin, uv, 0.0).rgb * light, 1);
}}"""

SHADOW_VERTEX = f"""{_HEAD}{_MESH}
uniform vec4 table;
out float height;
void main() {{
    vec3 at = (model * vec4(position, 1)).xyz;
    height = at.z;
    vec2 on_table = at.xy - LIGHT.xy / LIGHT.z * at.z;
    gl_Position = vec4(on_table / table.xy, 0, 1);
}}"""

SHADOW_FRAGMENT = f"""{_HEAD}
in float height;
out vec4 colour;
void main() {{
    float above_table = step(-1.0, height);
    float darkness = 0.3 + 0.7 / (1.0 + abs(height) / 35.0);
    colour = vec4(above_table * darkness);
}}"""

QUAD_VERTEX = f"""{_HEAD}
uniform vec4 box;
out vec2 uv;
void main() {{
    uv = vec2(gl_VertexID & 1, gl_VertexID >> 1);
    gl_Position = vec4(mix(box.xy, box.zw, uv), 0, 1);
}}"""

IMAGE_FRAGMENT = f"""{_HEAD}
uniform sampler2D skin;
in vec2 uv;
out vec4 colour;
void main() {{ colour = texture(skin, uv); }}"""

BLUR_FRAGMENT = f"""{_HEAD}
uniform sampler2D skin;
in vec2 uv;
out vec4 colour;
void main() {{
    vec2 a = vec2(1.5, 0.5) / textureSize(skin, 0);
    vec2 b = vec2(-0.5, 1.5) / textureSize(skin, 0);
    colour = (texture(skin, uv + a) + texture(skin, uv - a) + texture(skin, uv + b) + texture(skin, uv - b)) / 4.0;
}}"""
