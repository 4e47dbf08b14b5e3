# A camsyncd beside each game server, on ports that Nomad picks. See docs/deployment.md.

variable "sessions" {
  description = "A group is made for each of these, and its room has the same name."
  type        = list(string)
  default     = ["match-1", "match-2"]
}

variable "game" {
  description = "The game server's command and arguments."
  type        = list(string)
}

variable "camsyncd" {
  description = "Where camsyncd is installed on the nodes."
  type        = string
  default     = "/usr/bin/camsyncd"
}

locals {
  key = "{{ with nomadVar \"nomad/jobs/camsync\" }}{{ .key }}{{ end }}"
}

job "camsync" {
  dynamic "group" {
    for_each = var.sessions
    labels   = [group.value]

    content {
      network {
        port "game" {}
        port "camsync" {}
        port "http" {}
      }

      # The logs outlast a restart, and follow the group to a new allocation if they can.
      ephemeral_disk {
        sticky  = true
        migrate = true
      }

      # A restart in place keeps the ports, so viewers find their way back.
      restart {
        mode     = "delay"
        delay    = "1s"
        attempts = 10
        interval = "1m"
      }

      service {
        name     = "camsync"
        provider = "nomad"
        port     = "camsync"
        tags     = [group.value]

        check {
          type     = "http"
          port     = "http"
          path     = "/readyz"
          interval = "5s"
          timeout  = "2s"
        }
      }

      task "camsyncd" {
        driver = "raw_exec"

        lifecycle {
          hook    = "prestart"
          sidecar = true
        }

        config {
          command = var.camsyncd
        }

        env {
          CAMSYNCD_LISTEN     = "${NOMAD_IP_camsync}:${NOMAD_PORT_camsync}"
          CAMSYNCD_HTTP       = "${NOMAD_IP_http}:${NOMAD_PORT_http}"
          CAMSYNCD_DATA       = "${NOMAD_ALLOC_DIR}/data/camsync"
          CAMSYNCD_KEY        = "${NOMAD_SECRETS_DIR}/camsync.key"
          CAMSYNCD_LOG_FORMAT = "json"
        }

        template {
          data          = local.key
          destination   = "secrets/camsync.key"
          perms         = "600"
          change_mode   = "signal"
          change_signal = "SIGHUP"
        }

        resources {
          cpu    = 50
          memory = 64
        }
      }

      task "game" {
        driver = "raw_exec"
        leader = true

        config {
          command = var.game[0]
          args    = slice(var.game, 1, length(var.game))
        }

        # What the game needs to send its players to the room, with tokens.
        env {
          CAMSYNC_SERVER   = "${NOMAD_ADDR_camsync}"
          CAMSYNC_ROOM     = group.value
          CAMSYNC_KEY_FILE = "${NOMAD_SECRETS_DIR}/camsync.key"
        }

        template {
          data        = local.key
          destination = "secrets/camsync.key"
          perms       = "600"
          change_mode = "noop"
        }
      }
    }
  }
}
