/* The Vulkan that any renderer already has. Nothing here knows about packs. The host draws one
 * picture and exits, so it destroys nothing, and a failed call ends it. */
#ifndef DEVICE_H
#define DEVICE_H

#include <vulkan/vulkan.h>

#define CHECK(call) check(call, #call)
void check(VkResult result, const char *call);

/* Uploads are recorded apart from draws, and run before them. */
typedef struct device {
    VkPhysicalDevice physical;
    VkDevice handle;
    VkQueue queue;
    VkCommandBuffer uploads, draws;
    VkRenderPass pass;
    VkImage color;
    VkExtent2D size;
} device;

/* Leaves `draws` inside a pass with a cleared sRGB target and a depth buffer. */
device begin_picture(uint32_t width, uint32_t height);

/* Runs the commands. Returns RGBA bytes from the top row. */
const void *finish_picture(const device *gpu);

VkBuffer create_buffer(const device *gpu, VkBufferUsageFlags usage, const void *data, size_t size);
VkImageView create_image(const device *gpu, VkImageCreateInfo info, VkImageViewType type,
                         VkImage *image);
VkImageAspectFlags aspect_of(VkFormat format);
void change_layout(const device *gpu, VkImage image, VkFormat format, VkImageLayout from,
                   VkImageLayout to);

#endif
