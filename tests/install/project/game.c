/* Prints the instructions of a material in the embedded pack, for each tier. */
#include <materials.h>
#include <materials_pack.h>
#include <underglow.h>

#include <stdio.h>

int main(void) {
    ug_pack pack;
    ug_material material;
    ug_tier tier;
    ug_pack_open(&pack, materials_pack, materials_pack_size);
    if (ug_pack_find(&pack, ugm_b_NAME, &material) != UG_OK || (uintptr_t)materials_pack % 16)
        return 1;
    for (uint32_t i = 0; ug_material_tier(&material, i, &tier) == UG_OK; i++)
        printf("%s %u\n", tier.name, tier.cost.instructions);
    return 0;
}
