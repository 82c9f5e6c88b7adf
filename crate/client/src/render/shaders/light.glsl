// Sunlight, skylight, lamplight, shadows and fog, for voxels and avatars.

// One over the fog's distance, one over the canvas's height, the brightness of the dark, and the
// view's height at a distance of 1.
uniform vec4 u_view;
// What the meshes and the shadow map lie around: the eye, or an orbit camera's pivot.
uniform vec4 u_centre;
uniform mat4 u_to_shadow;
// A pixel of the shadow map, as a share of it and in voxels, and one over the map's reach.
uniform vec4 u_shadow_scale;

#ifdef VERTEX
vec3 sky_light(vec3 normal) {
    vec3 side = vec3(0.68, 0.71, 0.79) + 0.05 * normal.z * normal.z;
    vec3 level = normal.y > 0.0 ? vec3(0.61, 0.69, 0.84) : vec3(0.60, 0.63, 0.60);
    return mix(side, level, abs(normal.y));
}

vec3 sun_light(vec3 normal) {
    float facing = saturate(dot(normal, u_sun.xyz));
    return SUNLIGHT * facing * (0.7 + 0.3 * normal.y);
}

// All light but the sun's, from the levels of lamps and of the sky, each from 0 to 1.
vec3 soft_light(vec3 normal, vec3 lamps, float sky) {
    vec3 open = sky_light(normal);
    float form = 0.88 + 0.12 * normal.y + 0.07 * normal.z * normal.z;
    vec3 dark = u_view.z * mix(vec3(0.70, 0.72, 0.82) * form, open, u_view.z);
    vec3 light = mix(dark, max(dark, open * SKYLIGHT), sky * (0.5 + 0.5 * sky));
    // Each channel gives out at its own distance, which would end a warm light in a red ring.
    // So the hue goes by how far each lags behind the strongest, which is the same all the way.
    float most = max(lamps.r, max(lamps.g, lamps.b));
    vec3 hue = (lamps + 1.0 - most) * (lamps + 1.0 - most);
    float strength = mix(most, smoothstep(0.0, 0.85, most), 0.6);
    // A lamp takes over from the blue of the dark, and adds little to the day.
    float share = strength * (1.0 - 0.8 * sky * SKYLIGHT.g * SKYLIGHT.g);
    return mix(light, mix(hue, vec3(1.0), 0.12) * 1.3 * form, share);
}

// Looks a little off the surface, which would otherwise shadow itself.
vec3 shadow_place(vec3 place, vec3 normal, float pixels) {
    vec3 lift = normal * vec3(pixels * u_shadow_scale.y, 0.03, pixels * u_shadow_scale.y);
    return (u_to_shadow * vec4(place + lift, 1.0)).xyz;
}
#elif !defined(SHADOW)
uniform highp sampler2DShadow u_shadow;

// From 0 in shadow to 1 in the sun. Shadows fade out toward the edge of the map.
float sunshine(vec3 in_map, vec3 place) {
#if FINE
    vec3 step = vec3(0.5, -0.5, 0.0) * u_shadow_scale.x;
    float lit = 0.25 * (texture(u_shadow, in_map + step.xxz) + texture(u_shadow, in_map + step.xyz)
        + texture(u_shadow, in_map + step.yxz) + texture(u_shadow, in_map + step.yyz));
#else
    float lit = texture(u_shadow, in_map);
#endif
    place -= u_centre.xyz;
    vec2 aside = abs(place.xz - u_sun.xz / u_sun.y * place.y) * u_shadow_scale.z;
    return max(lit, saturate(max(aside.x, aside.y) * 5.0 - 4.0));
}

// A thin haze that gives depth, and then a bank that hides where the meshes end.
float fog(vec3 place) {
    float away = distance(place, u_centre.xyz);
    float share = away * u_view.x;
    float bank = smoothstep(0.5, 1.0, share);
    return mix(max(0.16 * share * share + 0.16 * share, away / (2.0 * away + 2200.0)), 1.0, bank * bank);
}
#endif
