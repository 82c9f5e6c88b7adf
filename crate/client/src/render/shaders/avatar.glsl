// One avatar, in one of two passes: OPAQUE or SHADOW.

varying vec3 v_place;
varying vec3 v_in_shadow_map;
varying vec3 v_in_shade;
flat varying vec3 v_from_sun;

#ifdef VERTEX
layout(location = 0) in vec3 a_place;
// Red, green, blue, and the percentage of them that is mixed into the player's colour.
layout(location = 1) in uvec4 a_paint;
// Face, joint, and whether this is a top corner.
layout(location = 2) in uvec4 a_form;
uniform mat4 u_joints[6];
uniform vec4 u_colour;

void main() {
    mat4 joint = u_joints[a_form.y];
    vec3 normal = mat3(joint) * face_normal(a_form.x);
    vec3 albedo = mix(u_colour.rgb, vec3(a_paint.rgb), float(a_paint.a) / 100.0) / 255.0;
    v_place = (joint * vec4(a_place, 1.0)).xyz;
    // The map is too coarse for an avatar to shade itself, so look from outside it.
    v_in_shadow_map = shadow_place(v_place + u_sun.xyz * 1.1, normal, 0.0);
    // Each block darkens toward its foot, which rounds it and parts it from the next.
    float rounding = a_form.z == 1u ? 1.04 : 0.9;
    // Lamps and roofs do not bear on a friend, who can so be found in any light.
    vec3 light = (sky_light(normal) + vec3(0.12, 0.08, 0.02)) * mix(SKYLIGHT, vec3(1.0), 0.55);
    v_in_shade = albedo * light * rounding;
    v_from_sun = albedo * sun_light(normal) * 0.8;
    gl_Position = u_camera * vec4(v_place, 1.0);
}

#elif defined(SHADOW)
void main() {}

#else
void main() {
    float away = length(v_place);
    vec3 colour = v_in_shade + v_from_sun * sunshine(v_in_shadow_map, v_place);
    o_colour = vec4(mix(colour, sky_colour(v_place / away), fog(v_place)), 0.0);
}
#endif
