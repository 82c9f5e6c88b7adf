// Clouds, which melt into the sky toward the horizon.

varying vec3 v_place;
flat varying vec3 v_colour;

#ifdef VERTEX
layout(location = 0) in vec3 a_place;
layout(location = 2) in uvec4 a_form;

void main() {
    vec3 normal = face_normal(a_form.x);
    float light = saturate(0.62 + 0.75 * dot(normal, u_sun.xyz));
    v_colour = mix(vec3(0.86, 0.90, 0.98), vec3(1.0, 0.995, 0.98), light);
    // They catch the colour of a low sun, and all but vanish at night.
    float dimness = 1.0 - SKYLIGHT.g;
    v_colour = mix(v_colour, (HORIZON * 0.75 + SUN_GLOW * 0.35 * light), saturate(dimness * 3.0));
    v_place = a_place;
    gl_Position = u_camera * vec4(a_place, 1.0);
}

#else
void main() {
    vec3 ray = normalize(v_place);
    o_colour = vec4(mix(sky_colour(ray), v_colour, 0.92 * smoothstep(0.06, 0.3, ray.y)), 0.0);
}
#endif
