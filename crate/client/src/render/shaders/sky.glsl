// The sky with its sun, moon and stars, behind everything else.

varying vec3 v_ray;

#ifdef VERTEX
uniform mat4 u_from_clip;

void main() {
    gl_Position = vec4(rectangle_corner() * 2.0 - 1.0, 1.0, 1.0);
    v_ray = (u_from_clip * gl_Position).xyz;
}

#else
// One to each of some cells of a grid on a cube around the eye.
float stars(vec3 ray) {
    vec3 far = abs(ray);
    vec3 on_cube = ray / max(far.x, max(far.y, far.z)) * 36.25;
    uvec3 cell = uvec3(ivec3(floor(on_cube + 0.75)));
    uint bits = cell.x * 0x9e3779b1u ^ cell.y * 0x85ebca77u ^ cell.z * 0xc2b2ae3du;
    bits = (bits ^ bits >> 15) * 0x2c1b3c6du;
    vec4 random = vec4(uvec4(bits) >> uvec4(24, 18, 12, 6) & 63u) / 63.0;
    vec3 off = fract(on_cube + 0.75) - 0.3 - 0.4 * random.xyz;
    off *= step(abs(on_cube), vec3(36.2));
    float size = max(0.07, 0.7 * length(fwidth(ray)) * 36.0);
    return saturate(1.3 - length(off) / size) * saturate(random.w * 5.0 - 3.9);
}

void main() {
    vec3 ray = normalize(v_ray);
    float off_sun = distance(ray, DISC);
    float glare = saturate(1.0 - off_sun * 2.2);
    glare *= glare;
    float disc = saturate((0.05 - off_sun) * 160.0) * saturate(ray.y * 30.0);
    vec3 colour = mix(sky_colour(ray), SUN_GLOW, glare * (0.3 + 0.85 * glare));
    if (NIGHT > 0.0) {
        colour += stars(ray) * NIGHT * saturate(ray.y * 5.0) * (1.0 - glare) * vec3(0.9, 0.92, 1.0);
        // The moon is a crescent.
        float bite = saturate((0.043 - distance(ray, DISC + vec3(0.0, 0.008, -0.02))) * 160.0);
        disc *= 1.0 - 0.9 * bite * MOON;
    }
    o_colour = vec4(mix(colour, mix(vec3(1.0, 1.0, 0.97), vec3(0.88, 0.92, 1.0), MOON), disc), 0.0);
}
#endif
