// The sky and its sun, behind everything else.

varying vec3 v_ray;

#ifdef VERTEX
uniform mat4 u_from_clip;

void main() {
    gl_Position = vec4(rectangle_corner() * 2.0 - 1.0, 1.0, 1.0);
    v_ray = (u_from_clip * gl_Position).xyz;
}

#else
void main() {
    vec3 ray = normalize(v_ray);
    float off_sun = distance(ray, u_sun.xyz);
    float glare = saturate(1.0 - off_sun * 2.2);
    glare *= glare;
    float disc = saturate((0.05 - off_sun) * 160.0);
    vec3 colour = mix(sky_colour(ray), vec3(1.0, 0.96, 0.8), glare * (0.3 + 0.85 * glare));
    o_colour = vec4(mix(colour, vec3(1.0, 1.0, 0.97), disc), 0.0);
}
#endif
