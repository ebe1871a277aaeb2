terraform {
  required_version = ">= 1.5"
}

# How far the crane reaches.
variable "reach" {
  type = number
}

locals {
  max_load = 40
}

resource "harbour_crane" "north" {
  note = "weigh ${var.weigh}" # weigh

  lifecycle {
    prevent_destroy = true
  }
}

module "dock" {
  source = "./dock"
}
