"""From a view to a picture. Nothing here touches a device."""
