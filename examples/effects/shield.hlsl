#include <underglow/engine.hlsl>

#if UG_TIER >= UG_TIER_MEDIUM
float scale;
#endif
float3 tint;
Texture2D pattern;
SamplerState pattern_sampler;

struct Varyings {
    float4 position : SV_Position;
    float3 normal : NORMAL;
    float3 view : TEXCOORD1;
    float2 uv : TEXCOORD0;
};

Varyings place(float3 position : POSITION, float3 normal : NORMAL, float2 uv : TEXCOORD0) {
    float4 world = mul(ug_object_model, float4(position, 1));
    Varyings result;
    result.normal = mul(ug_object_model, float4(normal, 0)).xyz;
    result.view = ug_frame_camera_position - world.xyz;
    result.uv = uv;
    result.position = mul(ug_frame_view_projection, world);
    return result;
}

float4 shade(Varyings input) : SV_Target {
    float glow = 1 - abs(dot(normalize(input.normal), normalize(input.view)));
#if UG_TIER >= UG_TIER_MEDIUM
    for (int i = 1; i <= RIPPLES; i++)
        glow += 0.1 * sin(input.uv.y * scale * i + ug_frame_time);
#endif
#if UG_TIER >= UG_TIER_HIGH
    glow *= 0.5 + pattern.Sample(pattern_sampler, input.uv).r;
#endif
    return float4(tint * glow, 1);
}
