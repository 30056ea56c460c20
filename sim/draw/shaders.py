"""GLSL. It does little, for without a graphics card every operation costs frames."""

_HEAD = """#version 330 core
uniform vec4 towards_sun, sun_colour;
#define LIGHT towards_sun.xyz
#define SUN sun_colour.rgb
"""
_MESH = """
layout(location = 0) in vec3 position;
layout(location = 1) in vec3 normal;
layout(location = 2) in vec2 vertex_uv;
layout(location = 3) in vec3 vertex_colour;
uniform mat4 model;
"""

_VARNISH = """
uniform vec4 eye;
float varnish(vec3 at, vec3 n) {
    vec3 halfway = normalize(LIGHT + normalize(eye.xyz - at));
    return 0.14 * pow(max(dot(n, halfway), 0.0), 24.0);
}
"""

PROP_VERTEX = f"""{_HEAD}{_MESH}{_VARNISH}
uniform mat4 camera;
centroid out vec4 light;  // Or a thin bevel's colour would overshoot at its rim, and sparkle.
out vec2 uv;
void main() {{
    vec3 at = (model * vec4(position, 1)).xyz;
    vec3 n = normalize(mat3(model) * normal);
    vec3 daylight = vec3(0.72, 0.71, 0.72) + 0.06 * n.z;
    light = vec4(vertex_colour * (daylight + SUN * max(dot(n, LIGHT), 0.0)), varnish(at, n));
    uv = vertex_uv;
    gl_Position = camera * vec4(at, 1);
}}"""

PROP_FRAGMENT = f"""{_HEAD}
uniform sampler2D skin;
uniform vec4 tint, opacity;
centroid in vec4 light;
in vec2 uv;
out vec4 colour;
void main() {{
    vec3 lit = texture(skin, uv, -0.6).rgb * light.rgb + light.a;
    colour = vec4(mix(lit, tint.rgb, tint.a), opacity.a);
}}"""
"""Cut-outs are mostly flat, so it is enough to light their corners."""

_FROM_THE_LIGHT = """
uniform vec4 table;
// Across the table along the light, and down from 4 m above it: each from -1 to 1.
vec3 from_the_light(vec3 at) {
    return vec3((at.xy - LIGHT.xy / LIGHT.z * at.z) / table.xy, -at.z / 4000.0);
}
"""

PILE_VERTEX = f"""{_HEAD}{_MESH}
uniform mat4 camera;
out vec3 at, facing;
centroid out vec3 paint;
out vec2 uv;
void main() {{
    at = (model * vec4(position, 1)).xyz;
    facing = normalize(mat3(model) * normal);
    uv = vertex_uv;
    paint = vertex_colour;
    gl_Position = camera * vec4(at, 1);
}}"""

PILE_FRAGMENT = f"""{_HEAD}{_FROM_THE_LIGHT}{_VARNISH}
uniform sampler2DShadow depths;
float sunshine(vec3 at, vec3 n) {{
    // From a little outside the surface, or it would shade itself.
    vec3 seen = 0.5 + 0.5 * from_the_light(at + 0.9 * n + 0.3 * LIGHT);
    if (seen.xy != clamp(seen.xy, 0.0, 1.0)) return 1.0;
    vec3 a = vec3(vec2(0.75, 0.25) / textureSize(depths, 0), 0);
    vec3 b = vec3(vec2(-0.25, 0.75) / textureSize(depths, 0), 0);
    float sum = texture(depths, seen + a) + texture(depths, seen - a);
    sum += texture(depths, seen + b) + texture(depths, seen - b);
    return 0.25 + 0.75 * sum / 4.0;
}}
uniform sampler2D skin;
uniform vec4 tint, opacity;
in vec3 at, facing;
centroid in vec3 paint;
in vec2 uv;
out vec4 colour;
void main() {{
    vec3 n = normalize(facing);
    float sun = sunshine(at, n);
    vec3 daylight = vec3(0.64, 0.63, 0.64) + dot(n, vec3(0.0, -0.1, 0.1));
    vec3 light = daylight + sun * SUN * max(dot(n, LIGHT), 0.0);
    vec3 lit = texture(skin, uv, -0.6).rgb * paint * light + sun * varnish(at, n);
    colour = vec4(mix(lit, tint.rgb, tint.a), opacity.a);
}}"""
"""Among solids, pieces shade one another, and daylight has a direction, so that a shape shows in the shade too."""

TABLE_VERTEX = f"""{_HEAD}{_MESH}
uniform mat4 camera;
uniform vec4 table, flow;
out vec2 uv, shadow_uv;
out float light, upwards;
void main() {{
    uv = vertex_uv - flow.xy;
    shadow_uv = 0.5 + 0.5 * position.xy / table.xy;
    light = 0.72 + 0.44 * dot(normal, LIGHT);
    upwards = max(normal.z, 0.0);
    gl_Position = camera * vec4(position, 1);
}}"""
"""The table fills most of the picture, so all that can be is worked out at its corners."""

TABLE_FRAGMENT = f"""{_HEAD}
uniform sampler2D skin, shadows;
uniform vec4 stain;
in vec2 uv, shadow_uv;
in float light, upwards;
out vec4 colour;
void main() {{
    float shade = texture(shadows, shadow_uv).r * upwards;
    colour = vec4(texture(skin, uv).rgb * stain.rgb * (light - shade * vec3(0.42, 0.44, 0.40)), 1);
}}"""

SCENERY_VERTEX = f"""{_HEAD}{_MESH}
uniform mat4 camera;
out vec3 paint;
void main() {{
    paint = vertex_colour;
    gl_Position = camera * vec4(position, 1);
}}"""

SCENERY_FRAGMENT = f"""{_HEAD}
in vec3 paint;
out vec4 colour;
void main() {{ colour = vec4(paint, 1); }}"""

SHADOW_VERTEX = f"""{_HEAD}{_MESH}{_FROM_THE_LIGHT}
out float height;
void main() {{
    vec3 at = (model * vec4(position, 1)).xyz;
    height = at.z;
    gl_Position = vec4(from_the_light(at), 1);
}}"""

SHADOW_FRAGMENT = f"""{_HEAD}
in float height;
out vec4 colour;
void main() {{
    float above_table = step(-1.0, height);
    float darkness = 0.3 + 0.7 / (1.0 + abs(height) / 35.0);
    colour = vec4(above_table * darkness);
}}"""

SURVEY_VERTEX = f"""{_HEAD}{_MESH}
uniform mat4 camera;
out float ahead;
void main() {{
    gl_Position = camera * (model * vec4(position, 1));
    ahead = gl_Position.w;
}}"""

SURVEY_FRAGMENT = f"""{_HEAD}
uniform vec4 number;
in float ahead;
out vec4 colour;
void main() {{ colour = vec4(number.x, ahead, 0, 1); }}"""
"""In place of a colour: the number of a prop, and how far ahead of the eye it is."""

QUAD_VERTEX = f"""{_HEAD}
uniform vec4 box;
out vec2 uv;
void main() {{
    uv = vec2(gl_VertexID & 1, gl_VertexID >> 1);
    gl_Position = vec4(mix(box.xy, box.zw, uv), 1, 1);
}}"""

IMAGE_FRAGMENT = f"""{_HEAD}
uniform sampler2D skin;
in vec2 uv;
out vec4 colour;
void main() {{ colour = texelFetch(skin, ivec2(uv * textureSize(skin, 0)), 0); }}"""
"""The nearest pixel will do: sprites are drawn at their own size."""

BLUR_FRAGMENT = f"""{_HEAD}
uniform sampler2D skin;
in vec2 uv;
out vec4 colour;
void main() {{
    vec2 a = vec2(1.5, 0.5) / textureSize(skin, 0);
    vec2 b = vec2(-0.5, 1.5) / textureSize(skin, 0);
    colour = (texture(skin, uv + a) + texture(skin, uv - a) + texture(skin, uv + b) + texture(skin, uv - b)) / 4.0;
}}"""
